"""The command: flags to options, errors to exit statuses."""

import io
import signal
import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from importlib import import_module
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import click

from reportgen.cli import console, startup
from reportgen.cli.overview import write_overview
from reportgen.errors import ReportgenError, UsageError
from reportgen.options import SPECS, Options, Spec, config
from reportgen.options.validators import Typed
from reportgen.render import worker, writing
from reportgen.render.words.errors import Translator, translator_for
from reportgen.run.built_in import BUILT_IN_TASKS
from reportgen.run.paths import expanded, may_be_report
from reportgen.version import VERSION

FAILED, MISUSED, GATE_FAILED, INTERRUPTED = 1, 2, 3, 130
WITH_CHARTS = (".html", ".htm", ".pdf")
EXAMPLES = """\
Examples:
  reportgen predictions.csv
  reportgen predictions.csv -o report.html -o report.pdf --by region
  reportgen out.parquet --truth churned --score p --cost fp=5 --cost fn=200
  reportgen new.csv --against old.csv --gate "recall>=0.8" -o summary.md
  reportgen runs/*.csv
  reportgen reports/*.html -o index.html
"""


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _parameter(name: str, spec: Spec) -> click.Option:
    spellings = [name, flag(name)]
    if name == "output":
        spellings.append("-o")
    if name == "task":
        spec = spec._replace(metavar="|".join(BUILT_IN_TASKS), choices=BUILT_IN_TASKS)
    if spec.form == "switch":
        return click.Option(spellings, is_flag=True, help=spec.help)

    def complete(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
        return [choice for choice in spec.choices if choice.startswith(start)]

    repeated = spec.form == "repeated"
    return click.Option(
        spellings,
        multiple=repeated,
        metavar=f"{spec.metavar}..." if repeated else spec.metavar,
        help=spec.help,
        type=click.Path(readable=False) if spec.is_path else None,
        shell_complete=complete if spec.choices else None,
    )


def _group_of(option: click.Option) -> str:
    return SPECS[option.name].group if option.name in SPECS else "Help"


class Command(click.Command):
    def main(self, *args: Any, **settings: Any) -> Any:
        # On Windows, Click would turn --by '*' into the names of the files in the folder.
        return super().main(*args, windows_expand_args=False, **settings)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except click.UsageError as error:  # Click would print it to a standard error that may be full or closed.
            message = io.StringIO()
            error.show(message)
            translator = _translator(_flags_for_language(args))
            said = translator.text(error.format_message())
            console.tell(translator.label("Error: {}").format(said) if said else message.getvalue().rstrip("\n"))
            sys.exit(MISUSED)
        except OSError as error:  # Click prints --help and --version while it parses.
            console.tell(f"Error: {console.output_failed(error)}")
            sys.exit(FAILED)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(EXAMPLES + "\n")
        formatter.write_usage(ctx.command_path, "PREDICTIONS... [OPTIONS]")
        self.format_help_text(ctx, formatter)
        options = [parameter for parameter in self.get_params(ctx) if isinstance(parameter, click.Option)]
        for group, members in groupby(options, _group_of):
            records = [option.get_help_record(ctx) for option in members]
            with formatter.section(group):
                formatter.write_dl([record for record in records if record], col_max=26)


def _command_with(example: Mapping[str, Any], predictions: Sequence[str], given: Mapping[str, Any]) -> str:
    words = ["reportgen", *predictions]
    for name, value in {**given, **example}.items():
        for item in value if isinstance(value, tuple | list) else [value]:
            words += [flag(name)] if item is True else [flag(name), str(item)]
    return "\n  ".join(console.command_lines(words))


def _given(flags: Mapping[str, Any]) -> dict[str, Any]:
    """The flags that the user typed."""
    given: dict[str, Any] = {}
    for name, value in flags.items():
        if value is True:
            given[name] = True
        elif isinstance(value, str):
            given[name] = Typed(value)
        elif value:
            given[name] = tuple(map(Typed, value))
    return given


def _with_config(given: Mapping[str, Any]) -> Mapping[str, Any]:
    found = None if "config" in given else config.discover(Path())
    return {**given, "config": found} if found else given


def _options(given: Mapping[str, Any]) -> Options:
    return config.resolve(_with_config(given))


def _flags_for_language(args: Sequence[str]) -> dict[str, str]:
    """From a command line that Click has refused."""
    words = [part for word in args for part in word.split("=", 1)]
    return {name[2:]: value for name, value in pairwise(words) if name in ("--language", "--config")}


def _translator(given: Mapping[str, Any], predictions: Sequence[str] = ()) -> Translator:
    with suppress(ReportgenError):
        given = _with_config(given)
    return translator_for(given, expanded(predictions))


def _tell_error(error: ReportgenError, predictions: Sequence[str], given: Mapping[str, Any]) -> None:
    translator = _translator(given, predictions)
    translator.reword(error)
    console.tell(translator.label("Error: {}").format(error.worded(flag)))
    if error.example and predictions:
        heading = error.for_example.format("").rstrip()
        console.tell(f"{heading}\n  {_command_with(error.example, predictions, given)}")


def _explanation(key: str, task: str | None, language: str | None) -> str:
    from reportgen.render.explain import explanation
    from reportgen.run import registry

    of_task = registry.plugin(task).templates if task else None
    return explanation(key, registry.tasks(task), language or Options.language, of_task)


def _report(predictions: Sequence[str], options: Options) -> bool:
    outputs = options.output
    if not outputs and not options.json:
        outputs = (Path("report.html"),)
    # Once before the work, to fail early, and once after it, when the parts of every folder are known.
    writing.check_targets(outputs, [*map(Path, predictions), *options.files])

    helped = {path.suffix.lower() for path in outputs} if startup.has_spare_core() else set()
    with worker.started("reportgen.render.charts.drawing", "draw", wanted=not helped.isdisjoint(WITH_CHARTS)) as drawer:
        # The typesetter is needed last, and until this is loaded it would only compete for the two cores.
        import_module("reportgen.run.entry")
        with worker.started("reportgen.render.formats.typesetting", "typeset", wanted=".pdf" in helped) as typesetter:
            return _made(predictions, replace(options, output=outputs), drawer, typesetter)


def _made(
    predictions: Sequence[str], options: Options, drawer: worker.Worker | None, typesetter: worker.Worker | None
) -> bool:
    from reportgen.render.targets import renderer_for
    from reportgen.render.words.language import language
    from reportgen.run import entry
    from reportgen.run.sources import as_given

    # So that a wrong code is told before the work, and not after it.
    language(options.language, options.templates)
    outputs = options.output
    with console.progress_line(wanted=not options.quiet) as progress:
        result = entry.run(as_given(predictions), options, progress)
        writing.check_targets(outputs, result.about.inputs)
        renderer = renderer_for(result, drawer, typesetter)
        # Without Pango, WeasyPrint prints advice of its own to standard output.
        with warnings.catch_warnings(record=True) as cautions, redirect_stdout(io.StringIO()):
            renderer.warn_of_lint()
            contents = {path: renderer.render(path.suffix) for path in outputs}
            shown = ""
            if options.json:
                shown = renderer.json(ascii_only=True)
            elif not options.quiet:
                shown = renderer.summary(outputs)
    writing.write_all(contents)
    console.warn([str(caution.message) for caution in cautions], options)
    if shown:
        console.show(shown.rstrip("\n"), essential=options.json)
    if options.json or options.quiet:
        for gate in result.judgement.gates:
            if gate.passed is False:
                console.tell(Translator(options.language).label("Gate failed: {}").format(gate.rule))
    return result.judgement.passed


@click.command(cls=Command, params=[_parameter(*item) for item in SPECS.items()], no_args_is_help=True)
@click.argument("predictions", nargs=-1, type=click.Path(readable=False, allow_dash=True))
@click.option("--explain", is_flag=False, flag_value="", metavar="[METRIC]", help="List the metrics, or explain one.")
@click.version_option(VERSION, message="reportgen %(version)s")
@click.help_option("-h", "--help")
def main(predictions: tuple[str, ...], explain: str | None, **flags: Any) -> None:
    """Turn a file of predictions into a report that explains how good the model is.

    PREDICTIONS is a CSV, Parquet, Feather, JSON or Excel file, or - for standard input. Several files are rival
    runs, and the best is reviewed. Given reports instead, it writes one page over them. An option marked ... can be
    repeated. The exit status is 0 when done, 1 for unusable input or output, 2 for wrong usage, and 3 if a gate failed.
    """
    given = _given(flags)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if explain is not None:
            return console.show(_explanation(explain, flags["task"], flags["language"]), essential=True)
        if not predictions:
            raise UsageError("Name a file of predictions, or - for standard input.")
        paths = expanded(predictions)
        if any(may_be_report(Path(path)) for path in paths):
            return write_overview(paths, given, _options(given))
        passed = _report(paths, _options(given))
    except ReportgenError as error:
        _tell_error(error, predictions, given)
        sys.exit(MISUSED if isinstance(error, UsageError) else FAILED)
    except MemoryError:
        _tell_error(ReportgenError("There is not enough memory for this input."), predictions, given)
        sys.exit(FAILED)
    except KeyboardInterrupt:
        console.tell(_translator(given).text("Stopped.") or "Stopped.")
        sys.exit(INTERRUPTED)
    finally:
        signal.signal(signal.SIGTERM, previous)
    sys.exit(0 if passed else GATE_FAILED)
