"""`/openapi.json`, from the operations' declarations."""

from importlib.metadata import version
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from collodb.index.operations import Operation, Parameter
from collodb.web import api, arguments, uploads
from collodb.web.service import Visit

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}
_TEXT = {"type": "string"}
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_COMMIT = {"type": ["integer", "null"], "description": "The commit that the answer is of."}
_NOTICES = {"type": "array", "items": _TEXT}
_SCHEMAS = {
    "Rows": {
        "type": "object",
        "required": ["commit", "rows"],
        "properties": {
            "commit": _COMMIT,
            "rows": {"type": "array", "items": {"type": "object"}},
            "hits": {"type": "integer", "description": "The number of rows before the limit."},
            "lemma": {"type": "string", "description": "The word that a sketch is of."},
            "notices": _NOTICES,
        },
    },
    "Summary": {
        "type": "object",
        "properties": {
            "commit": _COMMIT,
            **{name: {"type": "integer"} for name in ("added", "replaced", "skipped", "removed")},
            "notices": _NOTICES,
        },
    },
    "Error": {"type": "object", "required": ["error"], "properties": {"error": _TEXT}},
}


async def openapi(request: Request) -> Response:
    service = Visit(request).service
    known = service.operations
    paths: dict[str, Any] = {}
    for name, operation in known.items():
        if name not in api.DOCUMENTS.values():
            methods = ("post",) if operation.writes else ("get", "post")
            paths[f"/api/{name}"] = {method: _described(operation, method) for method in methods}
    paths["/api/documents"] = {
        method: _described(known[api.DOCUMENTS[method.upper()]], method)
        for method in ("get", "post", "delete")
    }
    files = {"type": "object", "properties": {"file": {"type": "array", "items": _BYTES["schema"]}}}
    paths["/api/documents"]["post"]["requestBody"]["content"] |= {
        "multipart/form-data": {"schema": files},
        **dict.fromkeys(uploads.SUFFIXES, _BYTES),
    }
    answers = {"200": {"description": "It is ready."}, "503": {"description": "The index is gone."}}
    paths["/health"] = {
        "get": {"operationId": "health", "summary": "Check the server.", "responses": answers}
    }
    paths["/health"]["get"]["security"] = []
    return api.json_response(
        {
            "openapi": "3.1.0",
            "info": {"title": "collodb", "version": version("collodb")},
            "paths": paths,
            "security": [{"token": []}] if service.access.is_exposed else [],
            "components": {
                "schemas": _SCHEMAS,
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        }
    )


def _described(operation: Operation, method: str) -> dict[str, Any]:
    offered = arguments.offered(operation)
    content = _json_of("Summary" if operation.writes and not operation.gives_rows else "Rows")
    found: dict[str, Any] = {
        "operationId": operation.name if method != "post" else f"{operation.name}_post",
        "tags": [operation.group],
        "summary": operation.summary,
        "parameters": [],
        "responses": {
            "200": {"description": "The answer.", "content": content},
            "default": {"description": "The cause and the remedy.", "content": _json_of("Error")},
        },
    }
    if operation.writes:
        found["security"] = [{"token": []}]
    if operation.gives_rows:
        content |= {media: _BYTES for name, media in api.MEDIA.items() if name != "json"}
        format = {"type": "string", "enum": list(api.MEDIA), "default": "json"}
        found["parameters"].append({"name": "format", "in": "query", "schema": format})
    if method == "post":
        schema = {
            "type": "object",
            "properties": {name: _schema(parameter, True) for name, parameter in offered.items()},
            "required": [name for name, parameter in offered.items() if parameter.is_required],
        }
        found["requestBody"] = {"content": {api.MEDIA["json"]: {"schema": schema}}}
    else:
        found["parameters"] += [
            {"name": name, "in": "query", "required": p.is_required, "schema": _schema(p, False)}
            for name, p in offered.items()
            if not (p.is_path or p.option.writes)
        ]
    return found


def _json_of(schema: str) -> dict[str, Any]:
    return {api.MEDIA["json"]: {"schema": {"$ref": f"#/components/schemas/{schema}"}}}


def _schema(parameter: Parameter, is_json: bool) -> dict[str, Any]:
    option = parameter.option
    one = {
        "type": _TYPES[parameter.kind],
        "enum": list(parameter.choices) or None,
        "minimum": option.least,
        "maximum": option.most,
        "default": parameter.default,
    }
    schema: dict[str, Any] = {key: value for key, value in one.items() if value is not None}
    several = {"type": "array", "items": schema}
    if parameter.takes_data and is_json:
        schema = {}
    elif parameter.repeats or parameter.is_path:
        schema = several
    elif parameter.takes_strings and is_json:
        schema = {"oneOf": [schema, several]}
    return schema | {"description": option.help}
