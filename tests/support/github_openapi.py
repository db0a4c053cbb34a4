"""Checks calls against GitHub's OpenAPI description, in the file that GITHUB_OPENAPI names."""

import json
import os
import re
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft4Validator, FormatChecker

# Read now: each test runs without the GITHUB_ variables.
_PATH = os.environ.get("GITHUB_OPENAPI")
# Any endpoint can answer these, and the description does not list them on each.
_ANYWHERE = (401, 403, 429)


class Description:
    def __init__(self, document):
        self._document = document

    @classmethod
    def load(cls):
        if not _PATH:
            pytest.skip("GITHUB_OPENAPI does not name @octokit/openapi's api.github.com.json")
        return _read(_PATH)

    def problems(self, call):
        """A request must be valid in full. An answer may leave fields out, and may add none."""
        if not (operation := self._operation(call)):
            return [f"{call.method} {call.path} is no operation"]
        declared = [self._resolved(each) for each in operation.get("parameters", [])]
        allowed = {each["name"]: each["schema"] for each in declared if each["in"] == "query"}
        query = {name: int(text) if text.isdigit() else text for name, text in call.query.items()}
        found = self._errors(query, {"properties": allowed})
        if call.body is not None or operation.get("requestBody", {}).get("required"):
            found += self._errors(call.body, _json_schema(operation["requestBody"]))
        if response := operation["responses"].get(str(call.status)):
            schema = _json_schema(self._resolved(response))
            found += self._errors(call.answer, schema, whole=False)
        elif call.status not in _ANYWHERE:
            found.append(f"{call.status} is not one of its answers")
        return [f"{call.method} {call.path}: {problem}" for problem in found]

    def _operation(self, call):
        for template, operations in self._document["paths"].items():
            pattern = re.sub(r"\{\w+\}", "[^/]+", template.replace("/ref/{ref}", "/ref/.+"))
            if re.fullmatch(pattern, call.path) and call.method.lower() in operations:
                return operations[call.method.lower()]
        return None

    def _errors(self, value, schema, whole=True):
        validator = Draft4Validator(self._strict(schema, whole), format_checker=FormatChecker())
        return [error.message[:300] for error in validator.iter_errors(value)]

    def _strict(self, schema, whole):
        """OpenAPI 3.0's schema as JSON Schema, refusing the fields that it does not name."""
        schema = dict(self._resolved(schema))
        if "properties" in schema:
            fields = schema["properties"].items()
            schema["properties"] = {name: self._strict(own, whole) for name, own in fields}
            schema["additionalProperties"] = False
        if "items" in schema:
            schema["items"] = self._strict(schema["items"], whole)
        for word in {"oneOf", "anyOf", "allOf"} & set(schema):
            schema[word] = [self._strict(each, whole) for each in schema[word]]
        if not whole:
            schema.pop("required", None)
        return {"anyOf": [schema, {"type": "null"}]} if schema.pop("nullable", False) else schema

    def _resolved(self, node):
        if "$ref" not in node:
            return node
        _, _, section, name = node["$ref"].split("/")
        return self._resolved(self._document["components"][section][name])


@cache
def _read(path):
    return Description(json.loads(Path(path).read_bytes()))


def _json_schema(message):
    return message["content"]["application/json"]["schema"]
