(() => {
  "use strict";
  const root = document.currentScript.parentElement;
  const find = (selector) => root.querySelector(selector);
  const data = JSON.parse(find("script[type='application/json']").textContent);
  const HEX = 100;
  const ZOOMED_HEXES = 12;
  const spots = new Map(data.hexes.map(([label, x, y]) => [label, [x * HEX, y * HEX]]));
  const symbols = new Map(data.symbols);
  const frame = data.frame.map((length) => length * HEX);
  const [board, slider, chooser] = [".board", "input", ".games"].map(find);
  const view = { steps: [], index: 0, timer: null, zoomed: false };

  const sideClass = (side) => `side${data.sides.findIndex((it) => it.name === side)}`;

  function add(parent, tag, attributes = {}, text = "") {
    const node = document.createElementNS(parent.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return parent.appendChild(node);
  }

  // The position, worked out from the events.

  function apply(game, event) {
    if (event.event === "muster") {
      game.units.set(event.unit, { ...event, hex: null, status: "", fate: "waiting" });
    }
    const [unit, target] = [game.units.get(event.unit), game.units.get(event.target)];
    const tally = game.tallies.get(event.side);
    switch (event.event) {
      case "phase":
        Object.assign(game, { turn: event.turn, side: event.side, trails: [] });
        break;
      case "place":
      case "move":
        if (event.event === "move" && unit.hex && event.hex) {
          game.trails.push({ side: unit.side, hexes: [unit.hex, event.hex], step: game.step });
        }
        Object.assign(unit, { hex: event.hex ?? null, fate: "playing" });
        break;
      case "change":
        unit.kind = event.kind;
        break;
      case "destroy":
        tally.lost += unit.members - event.members;
        unit.members = event.members;
        if (!unit.members) unit.fate = "destroyed";
        break;
      case "exit":
        tally.exited += unit.members;
        unit.fate = "exited";
        break;
      case "transfer":
        if (target.fate === "waiting") Object.assign(target, { hex: unit.hex, fate: unit.fate });
        target.members += event.moved;
        unit.members = event.members;
        if (!unit.members) unit.fate = "merged";
        break;
      case "site":
        game.objectives.set(event.objective, event);
        break;
      case "points":
        tally.points = event.points;
        break;
    }
    if (unit && "at" in event) unit.hex = event.at;
    if (unit && "status" in event) unit.status = event.status;
    if (target && "target_status" in event) target.status = event.target_status;
    if ("mark" in event) game.marks.set(event.aim ?? event.hex, event.mark);
  }

  function position() {
    const tallies = new Map(data.sides.map((side) => [side.name, { lost: 0, exited: 0, points: 0 }]));
    const game = { units: new Map(), objectives: new Map(), marks: new Map(), trails: [], turn: 0, tallies };
    for (game.step = 0; game.step <= view.index; game.step++) {
      view.steps[game.step].events.forEach((event) => apply(game, event));
    }
    return game;
  }

  // The map.

  const line = (points) => `M${points.join("L")}`;
  const cross = ([x, y], arm) => `M${x - arm},${y - arm}l${2 * arm},${2 * arm}m0,${-2 * arm}l${-2 * arm},${2 * arm}`;
  const ring = ([x, y], radius) => `M${x - radius},${y}a${radius},${radius} 0 1 0 0,-0.1z`;

  function drawCounter(layer, unit, [x, y], classes) {
    const counter = add(layer, "g", {
      class: `counter ${sideClass(unit.side)} ${classes}`,
      transform: `translate(${x} ${y})`,
    });
    add(counter, "title", {}, [unit.name, unit.hex, unit.status].filter(Boolean).join(", "));
    // The sides differ in shape too, for print without colour.
    add(counter, "rect", { x: -40, y: -36, width: 80, height: 72, rx: sideClass(unit.side) === "side0" ? 3 : 24 });
    const [symbol, several] = [symbols.get(unit.kind), unit.members > 1];
    add(counter, "text", { y: several ? -12 : 0, "font-size": [38, 38, 30, 24][symbol.length - 1] ?? 24 }, symbol);
    if (several) add(counter, "text", { y: 18, "font-size": 26 }, `×${unit.members}`);
    if (unit.status) add(counter, "circle", { class: "badge", cx: 36, cy: -33, r: 11 });
  }

  function drawCounters(layer, game, { events, actor }) {
    const acting = new Set(game.turn ? events.flatMap((it) => [it.unit, it.target]) : []);
    const stacks = new Map();
    const units = [...game.units.values()].reverse().sort((a, b) => acting.has(a.unit) - acting.has(b.unit));
    for (const unit of units) {
      if (unit.hex && (unit.fate === "playing" || (acting.has(unit.unit) && unit.fate !== "merged"))) {
        stacks.set(unit.hex, [...(stacks.get(unit.hex) ?? []), unit]);
      }
    }
    for (const [hex, stack] of stacks) {
      stack.forEach((unit, place) => {
        const shift = (place - (stack.length - 1) / 2) * Math.min(18, 44 / stack.length);
        const classes = unit.fate !== "playing" ? "gone" : unit.unit === actor ? "acting" : "";
        drawCounter(layer, unit, spots.get(hex).map((centre) => centre + shift), classes);
      });
    }
  }

  function drawTraces(layer, game) {
    for (const [name, site] of game.objectives) {
      const [x, y] = spots.get(site.hex) ?? [];
      if (x === undefined) continue;
      add(layer, "circle", { class: `objective ${sideClass(site.side)}`, cx: x, cy: y, r: 56 });
      add(add(layer, "text", { class: "star", x, y }, "★"), "title", {}, name);
    }
    for (const unit of game.units.values()) {
      if (unit.fate !== "destroyed" || !unit.hex) continue;
      add(layer, "path", { class: `wreck ${sideClass(unit.side)}`, d: cross(spots.get(unit.hex), 14) });
    }
    for (const [hex, words] of game.marks) {
      const [x, y] = spots.get(hex) ?? [];
      if (x === undefined) continue;
      words.split(" ").forEach((word, row) => add(layer, "text", { class: "mark", x, y: y + 2 + 23 * row }, word));
    }
    for (const trail of game.trails) {
      const classes = `trail ${sideClass(trail.side)} ${trail.step < view.index ? "old" : ""}`;
      add(layer, "path", { class: classes, d: line(trail.hexes.map((hex) => spots.get(hex))) });
    }
  }

  function drawFire(layer, from, to) {
    const length = from ? Math.hypot(to[0] - from[0], to[1] - from[1]) : 0;
    const along = (distance) => from.map((start, axis) => start + ((to[axis] - start) * distance) / length);
    if (length) add(layer, "path", { class: "fire", d: line([along(34), along(length - 58)]) });
  }

  function drawAction(layer, game, events) {
    for (const event of events) {
      const from = spots.get(game.units.get(event.unit)?.hex);
      const to = spots.get(event.aim ?? game.units.get(event.target)?.hex);
      if (event.event === "option" && event.hex) {
        add(layer, "path", { class: `option ${sideClass(event.side)}`, d: ring(spots.get(event.hex), 42) });
      } else if (event.event === "destroy" && from) {
        add(layer, "path", { class: "kill", d: cross(from, 34) });
      } else if (to && (event.event === "attack" || "roll" in event)) {
        add(layer, "path", { class: "ring", d: ring(to, 58) });
        const firers = new Set((event.attackers ?? [event]).map((it) => it.unit));
        firers.forEach((firer) => drawFire(layer, spots.get(game.units.get(firer)?.hex), to));
      }
    }
  }

  /** When zoomed, the view moves only once the action nears its edge. */
  function aimView(game, events) {
    if (!view.zoomed) return board.setAttribute("viewBox", frame.join(" "));
    const hexes = events.flatMap((it) => [it.hex, game.units.get(it.target)?.hex]);
    const focus = spots.get(hexes.findLast(Boolean)) ?? view.centre ?? [0, 1].map((a) => frame[a] + frame[a + 2] / 2);
    const sizes = [0, 1].map((axis) => Math.min(ZOOMED_HEXES * HEX, frame[axis + 2]));
    if (!view.centre || focus.some((at, axis) => Math.abs(at - view.centre[axis]) > sizes[axis] / 3)) view.centre = focus;
    const corner = sizes.map((size, axis) =>
      Math.max(frame[axis], Math.min(view.centre[axis] - size / 2, frame[axis] + frame[axis + 2] - size)),
    );
    board.setAttribute("viewBox", [...corner, ...sizes].join(" "));
  }

  // The panel.

  function tellStep(step) {
    const now = find(".now");
    now.replaceChildren();
    step.lines.forEach((text) => add(now, "p", {}, text));
    for (const event of step.events.filter((it) => it.modifiers)) {
      const figures = add(now, "p", { class: "figures" });
      for (const [name, number] of Object.entries(event.modifiers)) add(figures, "span", {}, `${name} ${number}`);
      if (event.odds) add(figures, "span", {}, event.odds);
      if (event.roll) add(figures, "span", { class: "outcome" }, `roll ${event.roll}`);
      if (event.result) add(figures, "span", { class: "outcome" }, event.result);
    }
  }

  function tellForces(game) {
    const forces = find(".forces");
    forces.replaceChildren();
    for (const side of data.sides) {
      const box = add(forces, "div", { class: `force ${sideClass(side.name)}` });
      const units = [...game.units.values()].filter((unit) => unit.side === side.name);
      const count = (fate) => units.reduce((sum, unit) => sum + (unit.fate === fate ? unit.members : 0), 0);
      const { lost, exited, points } = game.tallies.get(side.name);
      const others = [[count("waiting"), "to come"], [exited, "exited"], [points, "points"]].filter(([number]) => number);
      const figures = [[count("playing"), "in play"], [lost, "lost"], ...others].map((it) => it.join(" "));
      add(add(box, "p"), "b", {}, side.title);
      add(box, "p", { class: "tally" }, figures.join(", "));
      const byStatus = new Map();
      for (const unit of units.filter((it) => it.fate === "playing" && (it.status || !it.hex))) {
        const status = unit.status || "off the map";
        byStatus.set(status, [...(byStatus.get(status) ?? []), unit.name.replace(`${side.title} `, "")]);
      }
      for (const [status, names] of byStatus) add(box, "p", { class: "note" }, `${names.join(", ")}: ${status}`);
    }
  }

  function show(index) {
    view.index = slider.value = Math.max(0, Math.min(index, view.steps.length - 1));
    const [game, step, layer] = [position(), view.steps[view.index], find(".action")];
    layer.replaceChildren();
    drawTraces(layer, game);
    drawCounters(layer, game, step);
    drawAction(layer, game, step.events);
    aimView(game, step.events);
    const mover = data.sides.find((side) => side.name === game.side);
    const when = game.turn ? `Turn ${game.turn}: ${mover.title}` : "Set-up";
    find(".clock").textContent = `${when} · step ${view.index + 1} of ${view.steps.length}`;
    tellStep(step);
    tellForces(game);
  }

  // The controls.

  const isLast = () => view.index === view.steps.length - 1;
  const startsPhase = (step) => step.events.some((event) => event.event === "phase");

  function setPlaying(playing) {
    clearTimeout(view.timer);
    view.timer = playing ? setTimeout(tick, Number(find(".speed").value)) : null;
    find("[data-do='play']").textContent = playing ? "Pause" : "Play";
  }

  function tick() {
    show(view.index + 1);
    setPlaying(!isLast());
  }

  function go(index) {
    setPlaying(false);
    show(index);
  }

  const actions = {
    start: () => go(0),
    end: () => go(Infinity),
    back: () => go(view.index - 1),
    forward: () => go(view.index + 1),
    earlierPhase: () => go(view.steps.findLastIndex((step, index) => index < view.index && startsPhase(step))),
    laterPhase() {
      const next = view.steps.findIndex((step, index) => index > view.index && startsPhase(step));
      go(next < 0 ? Infinity : next);
    },
    play() {
      if (isLast()) show(0);
      setPlaying(!view.timer);
    },
    zoom() {
      view.zoomed = !view.zoomed;
      find("[data-do='zoom']").setAttribute("aria-pressed", view.zoomed);
      show(view.index);
    },
  };
  const keys = {
    ArrowLeft: "back", ArrowRight: "forward", PageUp: "earlierPhase", PageDown: "laterPhase",
    Home: "start", End: "end", " ": "play", z: "zoom", Z: "zoom",
  };

  function choose() {
    view.steps = data.games[chooser.selectedIndex].steps;
    slider.max = view.steps.length - 1;
    go(view.steps.findIndex(startsPhase));
  }

  const [x, y, width, height] = frame;
  add(board, "image", { href: data.ground, x, y, width, height, preserveAspectRatio: "none" });
  const numbers = add(board, "g", { class: "number", "aria-hidden": true });
  for (const [label, [x, y]] of spots) add(numbers, "text", { x, y: y - 24 }, label);
  add(board, "g", { class: "action" });
  for (const entry of data.key) {
    const item = add(find(".key"), "span");
    add(item, "i", { class: entry.line ? "line" : "", style: `background: ${entry.colour}` });
    item.append(entry.name);
  }
  data.games.forEach((game) => add(chooser, "option", {}, game.caption));
  chooser.hidden = data.games.length < 2;
  chooser.addEventListener("change", choose);
  slider.addEventListener("input", () => go(Number(slider.value)));
  root.addEventListener("click", (event) => actions[event.target.dataset.do]?.());
  // In a long page the keys must go on scrolling it, until the viewer is clicked.
  (document.body.classList.contains("single") ? document : root).addEventListener("keydown", (event) => {
    const isTaken = event.target.tagName === "SELECT" || (event.target.tagName === "BUTTON" && event.key === " ");
    if (!keys[event.key] || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[keys[event.key]]();
  });
  choose();
})();
