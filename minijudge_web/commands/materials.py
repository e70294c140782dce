"""`minijudge materials`: how a file of sentences is read."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from experiments.files import FileError
from experiments.limits import MOST_CONDITIONS
from experiments.tasks import TASKS
from experiments.tasks.distributions import DISTRIBUTIONS

from .site import set_up_django
from .statistics import as_json


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--encoding", help="In place of the detected one.")
@click.option(
    "--column", "columns", multiple=True, metavar="HEADING=USE", help="Change a guess, as in voice=factor or id=."
)
@click.option("--set-size", type=click.IntRange(1, MOST_CONDITIONS), help="For lines with nothing between the sets.")
@click.option("--task", type=click.Choice(list(TASKS)), help="For the checks.")
@click.option(
    "--distribution",
    type=click.Choice(list(DISTRIBUTIONS)),
    default="all",
    help="For the checks.",
)
@as_json
def materials(
    file: Path,
    encoding: str | None,
    columns: tuple[str, ...],
    set_size: int | None,
    task: str | None,
    distribution: str,
    as_json: bool,
) -> None:
    """Show how a materials file is read, with the design checks."""
    from experiments.files.columns import USES
    from experiments.files.design import likely_task
    from experiments.files.materials import read_materials
    from experiments.files.sheets import read_bytes

    content = read_bytes(file)
    reading = read_materials(content, encoding, set_size=set_size)
    uses: dict[str, str] = {}
    for heading, _, use in (column.rpartition("=") for column in columns):
        keys = [column.key for column in reading.columns if column.heading.casefold() == heading.casefold()]
        if not keys or use not in USES:
            raise click.UsageError(
                f"--column {heading}={use} needs one of the file's headings and one of {', '.join(filter(None, USES))}."
            )
        uses |= dict.fromkeys(keys, use)
    if uses:
        reading = read_materials(content, encoding, uses, set_size)
    if not reading.entries:
        raise FileError(*reading.problems)

    set_up_django()
    from experiments.design.duration import estimated_minutes
    from experiments.design.proposal import propose

    task = task or (DISTRIBUTIONS[distribution].task or likely_task(reading.entries)).name
    proposal = propose(reading, {"task": task, "distribution": distribution})
    if proposal.materials is None:
        raise FileError(*proposal.errors)
    entries = [entry for entry in reading.entries if entry.is_written]
    sentences = [
        {
            "text": one.text,
            "set": one.set,
            "condition": one.condition or ", ".join(one.levels.values()),
            "role": one.role,
            "contrast": one.contrast,
            **one.details,
            **({"attributes": one.attributes} if one.attributes else {}),
        }
        for one in entries
    ]
    is_a_study = any(entry.role in ("target", "item") for entry in entries)
    problems = proposal.problems if is_a_study else []
    notes = reading.notes + proposal.notes
    minutes = estimated_minutes(proposal.materials)
    if as_json:
        described = {
            "sentences": sentences,
            "checks": [asdict(problem) for problem in problems],
            "minutes": minutes,
            "notes": notes,
        }
        return click.echo(json.dumps(described, indent=2, ensure_ascii=False))
    for sentence in sentences:
        click.echo("\t".join(str(sentence[key]) for key in ("role", "contrast", "set", "condition", "text")))
    used = ", ".join(f"{column.heading} as {column.use}" for column in reading.columns if column.use)
    summary = f"\n{len(sentences)} sentences, about {minutes} min for a participant."
    if used:
        summary += f" Columns: {used}."
    click.echo("\n".join([summary, *notes, *(problem.message for problem in problems)]))
