"""What the OpenAPI schema says of each route. A test fails on a route that isn't here."""

from typing import Any, NamedTuple

import msgspec
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter

from analysis.jobs.plan_requests import PlanSerializer
from analysis.models import Analysis
from analysis.plots.options import OPTION_NAMES
from analysis.recipe import Recipe
from analysis.stats.results import Result
from analysis.web.import_api import RemappingSerializer
from experiments.design.document import Design
from experiments.design.reading import SUMMARY_KEYS
from experiments.storage.renaming import Renaming
from experiments.web.api import MergeSerializer
from experiments.web.reading_api import ExamplesSerializer, LevelsSerializer
from experiments.web.sentence_api import SegmentsSerializer
from experiments.web.sharing import ShareSerializer
from surveys.web.paper_api import EntrySerializer, SheetsSerializer
from surveys.web.participant_api import StartSerializer

from .accounts.tokens import TokenSerializer

OBJECT = {"type": "object"}
LIST = {"type": "array", "items": OBJECT}
FILE = {"type": "string", "format": "binary"}


def _object(*required: str, **properties: Any) -> dict[str, Any]:
    described = {name: {"type": kind} if isinstance(kind, str) else kind for name, kind in properties.items()}
    return {"type": "object", "properties": described, **({"required": list(required)} if required else {})}


def _json(*required: str, **properties: Any) -> dict[str, Any]:
    return {"application/json": _object(*required, **properties)}


def _typed(name: str) -> dict[str, Any]:
    return {"application/json": {"$ref": f"#/components/schemas/{name}"}}


def _form(required: str, **properties: Any) -> dict[str, Any]:
    return {"multipart/form-data": _object(required, **properties)}


PAGE = _object("count", "results", count="integer", results=LIST)
EXPERIMENT = _object(
    "id", id="integer", title="string", state="string", slug="string", link={"type": ["string", "null"]}
)
SESSION = _object(
    token="string",
    parts=LIST,
    trials={
        "type": "array",
        "items": _object(position="integer", part="string", sentences={"type": "array", "items": {"type": "string"}}),
    },
)
JOB = _object(
    "url",
    "state",
    url="string",
    state="string",
    progress="number",
    result={"anyOf": [{"$ref": "#/components/schemas/Result"}, OBJECT, {"type": "null"}]},
)
SAVED_RECIPE = _object(
    "id",
    "recipe",
    id="integer",
    url="string",
    standing={"enum": ["planned", "exploratory"]},
    planned_on={"type": ["string", "null"], "format": "date"},
    revision="integer",
    recipe={"$ref": "#/components/schemas/Recipe"},
)
REHEARSE = OpenApiParameter(
    "rehearse", enum=Analysis.Rehearsal.values, description="For a draft: analyse simulated answers, with this effect."
)


class Operation(NamedTuple):
    summary: str
    replies: dict[int, Any]
    body: Any = None
    switches: tuple[str, ...] = ()  # query parameters that take a number
    parameters: tuple[OpenApiParameter, ...] = ()  # any others


# By view, then by method.
OPERATIONS: dict[str, dict[str, Operation]] = {
    "Experiments": {
        "GET": Operation("List your experiments", {200: PAGE}, switches=("page",)),
        "POST": Operation("Create a draft from a design document", {201: EXPERIMENT}, _typed("Design")),
    },
    "OneExperiment": {
        "GET": Operation("Fetch the design document", {200: EXPERIMENT}),
        "PATCH": Operation(
            "Replace keys of the design document", {200: EXPERIMENT}, _typed("Design"), ("await_files",)
        ),
        "DELETE": Operation("Delete the experiment", {204: None}),
    },
    "MergeEdits": {"POST": Operation("Save changes, keeping those made since", {200: EXPERIMENT}, MergeSerializer)},
    "Factors": {"PATCH": Operation("Rename a factor or its levels", {200: EXPERIMENT}, _typed("Renaming"))},
    "Restore": {"POST": Operation("Restore a deleted experiment", {200: EXPERIMENT})},
    "Shares": {
        "GET": Operation("List who can see the experiment", {200: LIST}),
        "POST": Operation("Share the experiment, or hand it over", {200: LIST}, ShareSerializer),
    },
    "OneShare": {"DELETE": Operation("Stop sharing with someone, or leave", {204: None})},
    "Sheets": {"POST": Operation("Reserve paper sheets, and get their trials", {201: LIST}, SheetsSerializer)},
    "OneSheet": {"PUT": Operation("Enter or correct a paper sheet", {200: OBJECT}, EntrySerializer)},
    "Problems": {"GET": Operation("Run the design checks", {200: LIST})},
    "Open": {"POST": Operation("Open or reopen the survey", {200: EXPERIMENT})},
    "Pause": {"POST": Operation("Pause the survey", {200: EXPERIMENT})},
    "Close": {"POST": Operation("Close the survey", {200: EXPERIMENT})},
    "Duplicate": {"POST": Operation("Copy the design to a new draft", {201: EXPERIMENT}, switches=("grow",))},
    "PastedExamples": {"POST": Operation("Read pasted examples", {200: OBJECT}, ExamplesSerializer)},
    "TypedLevels": {"POST": Operation("Read the levels of factors", {200: OBJECT}, LevelsSerializer)},
    "Segments": {"POST": Operation("Find, split or merge the segments of a set", {200: OBJECT}, SegmentsSerializer)},
    "MaterialsCsv": {"GET": Operation("Download the sentences", {200: FILE})},
    "MaterialsFile": {
        "POST": Operation("Add the sentences of a file to a draft", {200: EXPERIMENT}, _form("file", file=FILE))
    },
    "OneSentence": {
        "PATCH": Operation(
            "Correct a sentence after opening", {200: OBJECT}, _json(text="string", context="string", question="string")
        )
    },
    "Recordings": {
        "GET": Operation("List the recordings", {200: LIST}),
        "POST": Operation(
            "Upload recordings", {201: OBJECT}, _form("files", files={"type": "array", "items": FILE}), ("keep_both",)
        ),
    },
    "OneRecording": {"GET": Operation("Fetch a recording", {200: FILE})},
    "JudgmentsCsv": {"GET": Operation("Download the judgments", {200: FILE}, switches=("verbatim", "platform_ids"))},
    "JudgmentsXlsx": {"GET": Operation("Download the judgments as a workbook", {200: FILE})},
    "ParticipantsCsv": {"GET": Operation("Download the participants table", {200: FILE}, switches=("platform_ids",))},
    "Roster": {"GET": Operation("List the participants", {200: PAGE}, switches=("page",))},
    "OneParticipant": {"DELETE": Operation("Delete a participant for good", {204: None})},
    "Exclusion": {
        "PUT": Operation("Exclude a participant", {200: OBJECT}, _json("reason", reason="string")),
        "DELETE": Operation("Include a participant again", {204: None}),
    },
    "Anonymise": {"POST": Operation("Erase IDs, times and typed text for good", {204: None})},
    "Analyses": {
        "POST": Operation(
            "Ask for the results of a recipe; with none, of the automatic analysis",
            {200: JOB, 202: JOB},
            _typed("Recipe"),
            parameters=(REHEARSE,),
        )
    },
    "Recipes": {
        "GET": Operation("List the saved recipes", {200: {"type": "array", "items": SAVED_RECIPE}}),
        "POST": Operation("Save a recipe", {201: SAVED_RECIPE}, _typed("Recipe")),
    },
    "OneRecipe": {
        "GET": Operation("Fetch a saved recipe", {200: SAVED_RECIPE}),
        "PUT": Operation("Replace a saved recipe", {200: SAVED_RECIPE}, _typed("Recipe"), ("revision",)),
        "DELETE": Operation("Delete a saved recipe", {204: None}),
    },
    "RecipeAnalyses": {
        "POST": Operation("Ask for the results of a saved recipe", {200: JOB, 202: JOB}, parameters=(REHEARSE,))
    },
    "Preregistration": {"GET": Operation("Download a preregistration", {200: FILE})},
    "Plans": {"POST": Operation("Ask for a power curve or a resampling", {200: JOB, 202: JOB}, PlanSerializer)},
    "OneAnalysis": {
        "GET": Operation("Fetch a job, and its result once done", {200: JOB}),
        "DELETE": Operation("Cancel a plan, or a recipe's job", {200: JOB}),
    },
    "AnalysisFile": {
        "GET": Operation(
            "Download report.html, paragraphs.txt, tables.tex, analysis.R, items.csv or a figure",
            {200: FILE},
            parameters=tuple(OpenApiParameter(name, description="For a figure") for name in OPTION_NAMES),
        )
    },
    "Examples": {"GET": Operation("Download the sentences as LaTeX examples", {200: FILE})},
    "MyersFile": {"GET": Operation("Download one contrast as Myers' data file", {200: FILE}, switches=("contrast",))},
    "Imports": {
        "POST": Operation(
            "Import results; the mapping is JSON with the flags of `analyze`",
            {201: EXPERIMENT},
            _form("file", file=FILE, mapping="string"),
        )
    },
    "ImportMapping": {
        "GET": Operation("Read an import's stored columns and mapping", {200: OBJECT}),
        "PATCH": Operation("Change an import's mapping, and forget its results", {200: OBJECT}, RemappingSerializer),
    },
    "Archive": {"GET": Operation("Download the archive", {200: FILE}, switches=("answers",))},
    "Archives": {"POST": Operation("Open an archive as a new experiment", {201: EXPERIMENT}, _form("file", file=FILE))},
    "Tokens": {
        "GET": Operation("List your tokens", {200: LIST}),
        "POST": Operation("Make a token", {201: OBJECT}, TokenSerializer),
    },
    "OneToken": {"DELETE": Operation("Revoke a token", {204: None})},
    "Participants": {"POST": Operation("Consent, and get a place and the trials", {201: SESSION}, StartSerializer)},
    "Session": {"GET": Operation("Resume", {200: SESSION}), "DELETE": Operation("Withdraw", {200: OBJECT})},
    "Answer": {
        "PUT": Operation(
            "Store an answer",
            {200: _object(complete="boolean")},
            _json(
                value={"type": ["number", "string"]},
                rt_ms="number",
                question_answer="boolean",
                outcome="string",
                replies="object",
                display="object",
                background="object",
            ),
        )
    },
    "Comment": {"PUT": Operation("Store the closing comment", {200: OBJECT}, _json("comment", comment="string"))},
    "Audio": {"GET": Operation("Fetch a trial's recording", {200: FILE})},
    "AudioOfTestRun": {"GET": Operation("Fetch a recording in a test run", {200: FILE})},
}


class DescribedSchema(AutoSchema):
    @property
    def operation(self) -> Operation:
        return OPERATIONS[type(self.view).__name__][self.method]

    def get_operation_id(self) -> str:
        return self.method.lower() + type(self.view).__name__

    def get_summary(self) -> str:
        return self.operation.summary

    def get_request_serializer(self) -> Any:
        return self.operation.body

    def get_response_serializers(self) -> Any:
        replies = {
            (status, "*/*") if reply is FILE else status: reply for status, reply in self.operation.replies.items()
        }
        return {**replies, "4XX": _object(detail="string", code="string")}

    def get_override_parameters(self) -> list[Any]:
        switches = [OpenApiParameter(name, OpenApiTypes.INT) for name in self.operation.switches]
        return [*switches, *self.operation.parameters]

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # Lists are described above, whole.


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "minijudge_web.accounts.authentication.HashedTokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {
            "type": "apiKey",
            "in": "header",
            "name": "Authorization",
            "description": "Token, a space, and the token.",
        }


def _allow_short_forms(schemas: dict[str, Any]) -> None:
    """As experiments/design/short_forms.py reads them."""
    sentence = schemas["Sentence"]
    del sentence["properties"]["number"]
    del sentence["required"]
    known = {"properties": sentence["properties"] | {"expected": schemas["Item"]["properties"]["expected"]}}
    short_forms = {
        "Sentence": [{"type": "string"}],
        "SentenceSet": [schemas["SentenceSet"]["properties"]["sentences"]],
        "Item": [{"type": "string"}, sentence | known, schemas["Item"]["properties"]["sentences"]],
    }
    for name, forms in short_forms.items():
        schemas[name] = {"anyOf": [*forms, schemas[name]]}


def add_typed_schemas(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    types = [Result, Design, Renaming, Recipe]
    schemas = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")[1]
    _allow_short_forms(schemas)
    schemas["Design"]["properties"] |= {key: {"readOnly": True} for key in SUMMARY_KEYS}
    result["components"]["schemas"] |= schemas
    return result
