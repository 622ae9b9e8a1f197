from balancer.games import narration

from .state import Own


class Narrator(narration.Narrator):
    own_events = Own

    def on_attack(self, event, told):
        result = "hit" if event.roll <= event.amount else "miss"
        told.update(modifiers={"attack": int(event.amount)}, roll=int(event.roll), result=result)
        told["text"] = f"{self.name(event.unit)} fires at {self.name(event.target)}: rolls {event.roll}, a {result}."
