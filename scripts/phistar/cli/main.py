"""The `phistar` command. Each subcommand imports its own needs, so that help is instant."""

import argparse
import io
import sys
from pathlib import Path

from phistar.errors import FAULT_PREFIX, PhistarError

_EXAMPLE = """\
from a catalogue to a report:
  phistar init galaxies.fits -o survey.yaml     then read and mend the draft
  phistar check survey.yaml
  phistar run survey.yaml --cores 2             then open results/<name>/report.html
"""
_SURVEY_HELP = "a survey file, or the name of a bundled survey such as hrs_sim"
_PASSED_ON = "Other options, such as --dry-run or --profile, pass to Snakemake."


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="phistar",
        description="Luminosity functions, evolution and clustering of galaxy surveys.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def command(name: str, purpose: str, epilog: str | None = None) -> argparse.ArgumentParser:
        description = f"{purpose[0].upper()}{purpose[1:]}."
        return commands.add_parser(
            name, help=purpose, description=description, epilog=epilog, allow_abbrev=False
        )

    init = command("init", "draft a survey file from a catalogue's columns, units and ranges")
    init.add_argument("catalogue", type=Path, help="a table: FITS, CSV, VOTable, Parquet, …")
    init.add_argument("-o", "--output", type=Path, help="a new file to write (default: print)")
    check = command("check", "show the sample, its area and the rows lost at each cut")
    run = command("run", "run the survey's analyses, into ./results/<name>/", _PASSED_ON)
    validate = command("validate", "measure bias and coverage on mocks of the survey", _PASSED_ON)
    validate.add_argument("--mocks", type=int, metavar="N", help="how many mocks to simulate")
    for each in (check, run, validate):
        each.add_argument("survey", help=_SURVEY_HELP)
    for each in (run, validate):
        each.add_argument("-c", "--cores", default="all", metavar="N", help="default: all")
    command("schema", "print the JSON schema of a survey file, for an editor")
    return parser


def main(arguments: list[str] | None = None) -> int:
    """Run the `phistar` command with `arguments`, by default those of the command line.

    Returns the exit code: 0 on success, 1 for an error that is printed in one line, 2 without a
    command, 3 if a fit that was asked for failed, 130 if interrupted, or else Snakemake's.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for terminals that lack ≤ or µ
    parser = _parser()
    options, passed_on = parser.parse_known_args(arguments)
    if passed_on and options.command not in ("run", "validate"):
        parser.error(f"unrecognized arguments: {' '.join(passed_on)}")
    if not options.command and not options.version:
        parser.print_help()
        return 2
    try:
        return _dispatch(options, passed_on)
    except (PhistarError, OSError) as error:
        print(f"{FAULT_PREFIX}{error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _dispatch(options: argparse.Namespace, passed_on: list[str]) -> int:
    if options.version:
        from importlib.metadata import version

        print(f"phistar {version('phistar')}")
        return 0
    if options.command == "init":
        from phistar.cli.draft import init

        return init(options.catalogue, options.output)
    if options.command == "run":
        from phistar.cli.run import run

        return run(options.survey, [*passed_on, "--cores", options.cores])
    from phistar.cli import commands

    if options.command == "schema":
        return commands.schema()
    if options.command == "check":
        return commands.check(options.survey)
    return commands.validate(options.survey, options.mocks, [*passed_on, "--cores", options.cores])
