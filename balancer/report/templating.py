"""The templates of the pages. HTML is escaped by itself; Markdown by the filter `md`."""

import base64
import functools
from typing import Any

import jinja2

from balancer.report.canvas import SIDE_COLOURS
from balancer.report.files import SIGNATURE
from balancer.report.text import markdown_text

MEDIA_TYPES = {".png": "image/png", ".svg": "image/svg+xml"}


def data_address(content: bytes, suffix: str) -> str:
    return f"data:{MEDIA_TYPES[suffix]};base64,{base64.b64encode(content).decode()}"


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("balancer.report"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["md"] = markdown_text
    environment.globals.update(signature=SIGNATURE, side_colours=SIDE_COLOURS)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def rendered(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
