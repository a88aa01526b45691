"""`samplecomp draw`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import samplecomp as sc
from samplecomp.cli._numbers import read_coordinates, read_hyperplanes
from samplecomp.cli._output import Json, answer
from samplecomp.cli._reading import Reading, reads_class
from samplecomp.cli._schemes import (
    Choice,
    ClassOrScheme,
    Labeled,
    Method,
    Order,
    Superclass,
    class_of,
    read_either,
)
from samplecomp.errors import SampleCompError
from samplecomp.tables.options import DataOptions


class Picture(StrEnum):
    GRAPH = "graph"
    TABLE = "table"
    PEELING = "peeling"
    SPLIT = "split"
    MATCHING = "matching"
    SAMPLE = "sample"
    LINES = "lines"
    WIRING = "wiring"
    EXPLORER = "explorer"
    POSITIONS = "positions"


_SCHEME = ("--method", "--order", "--labeled", "--superclass")
_TEXTS = ("--title", "--caption")
_TAKES = {
    Picture.GRAPH: ("--restrict", "--map", "--positions", *_SCHEME, *_TEXTS),
    Picture.TABLE: ("--restrict", "--map", *_SCHEME, *_TEXTS),
    Picture.PEELING: ("--restrict", "--positions", *_TEXTS),
    Picture.SPLIT: ("--restrict", "--point", "--positions", *_TEXTS),
    Picture.MATCHING: ("--restrict", "--point", *_TEXTS),
    Picture.SAMPLE: ("--restrict", "a sample", "--coordinates", *_SCHEME, *_TEXTS),
    Picture.LINES: (*_SCHEME, *_TEXTS),
    Picture.WIRING: (*_SCHEME, *_TEXTS),
    Picture.EXPLORER: ("--restrict", "a sample", "--map", "--positions", *_SCHEME, *_TEXTS),
    Picture.POSITIONS: ("--restrict",),
}
_BY_ENDING = {".html": Picture.EXPLORER, ".htm": Picture.EXPLORER, ".csv": Picture.POSITIONS}


def _picture_for(output: str, named: Picture | None, default: Picture) -> Picture:
    """The picture to make, unless it cannot be written under the name `output`."""
    from samplecomp.plot.canvas import format_of
    from samplecomp.runtime.arguments import format_ending

    picture = named or _BY_ENDING.get(Path(output).suffix.lower(), default)
    if endings := [ending for ending, other in _BY_ENDING.items() if other is picture]:
        format_ending(output, f"the {picture}", *endings)
    else:
        format_of(output, "tex", *["html"] * (named is None))
    return picture


def _refuse_unused(picture: Picture, used: dict[str, object]) -> None:
    for option in (option for option, value in used.items() if value):
        if option not in _TAKES[picture]:
            fitting = " or ".join(other for other in Picture if option in _TAKES[other])
            raise SampleCompError(f"{option} goes with --picture {fitting}, not with {picture}")
        if option in _SCHEME and used["--map"]:
            raise SampleCompError(f"--map is drawn as it is; leave {option} out")


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, show_default=False)


@reads_class
def command(
    file: ClassOrScheme,
    reading: Reading,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="PICTURE", help="A .png, .svg, .pdf, .tex or .html file.")
    ],
    sample: Annotated[
        list[str] | None, typer.Argument(metavar="[POINT=LABEL]...", help="A sample to draw: x3=1 x4=0.")
    ] = None,
    picture: Annotated[Picture | None, _option("--picture", "NAME", "One of the pictures above.")] = None,
    restrict: Annotated[
        str | None, _option("--restrict", "POINTS", "Draw the class on these points alone: x1,x2,x5.")
    ] = None,
    point: Annotated[
        str | None, _option("--point", "POINT", "Where to split or match. By default the first point.")
    ] = None,
    map_file: Annotated[str | None, _option("--map", "MAP", "Your own scheme, as for verify.")] = None,
    coordinates: Annotated[
        str | None, _option("--coordinates", "FILE", "A row x y for each point: the sample in the plane.")
    ] = None,
    positions: Annotated[
        str | None,
        _option("--positions", "FILE", "A row concept x y for each concept: its place in the graph."),
    ] = None,
    title: Annotated[str | None, _option("--title", "TEXT", "Your own title, or '' for none.")] = None,
    caption: Annotated[str | None, _option("--caption", "TEXT", "Your own notes, or '' for none.")] = None,
    method: Method = "auto",
    order: Order = None,
    labeled: Labeled = False,
    superclass: Superclass = None,
    as_json: Json = False,
) -> None:
    """Draw a class or a scheme.

    \b
    graph     the oriented one-inclusion graph with each concept's set (the default)
    table     every kept set with the hypothesis that it stands for
    peeling   the order in which min-degree peeling removes the concepts
    split     the reduction and the tail at one point
    matching  the tail's concepts and the labelings that the reduction forbids
    sample    a sample, its kept points and the rebuilt labels (the default with a sample)
    lines     each cell's set; FILE has a row a b c for each line ax + by = c
    wiring    the same lines, bent so that every cell has room
    explorer  a web page on which to label samples and step through schemes (the default for .html)
    positions where the concepts stand, as a .csv file to edit and give to --positions

    A .tex file has TikZ for a graph and a tabular for a table.
    """
    from samplecomp.classes.notation import parse_point, parse_points, parse_sample, rows_by_point
    from samplecomp.plot import arrangements, canvas, graphs, samples, tables
    from samplecomp.plot.explorer.page import explorable
    from samplecomp.plot.positions import positions_csv

    picture = _picture_for(output, picture, Picture.SAMPLE if sample or coordinates else Picture.GRAPH)
    used = {"a sample": sample, "--restrict": restrict, "--point": point, "--map": map_file}
    used |= {"--coordinates": coordinates, "--order": order, "--superclass": superclass}
    used |= {"--positions": positions, "--title": title, "--caption": caption}
    choice = Choice(method, order, labeled, superclass)
    chosen = method not in ("auto", picture)
    _refuse_unused(picture, {**used, "--method": chosen, "--labeled": labeled})
    options: dict[str, Any] = {"title": title, "caption": caption}
    if positions is not None:
        options["positions"] = sc.read_frame(positions, encoding=reading.encoding, text=["concept"])

    figure: Any = None
    if picture in (Picture.LINES, Picture.WIRING):
        lines = read_hyperplanes(file, reading.for_numbers())
        scheme = choice.scheme(arrangements.cells_of(*lines), reading)
        C = scheme.concept_class
        figure = sc.plot.line_arrangement(*lines, scheme=scheme, wiring=picture is Picture.WIRING, **options)
    else:
        given = read_either(file, reading)
        C = class_of(given)
        places = None
        if coordinates is not None:
            rows, names = read_coordinates(coordinates, DataOptions(encoding=reading.encoding))
            places = rows_by_point(coordinates, C.points, rows, names)
        if restrict is not None:
            if given is not C:
                raise SampleCompError("a saved scheme cannot be restricted; give its class file")
            given = C = C.restrict(parse_points(C.points, [restrict]))
        if picture is Picture.POSITIONS:
            canvas.write_text(output, positions_csv(C))
        elif picture is Picture.EXPLORER:
            labels = parse_sample(explorable(C)[0].points, sample or [])
            own = None if map_file is None else sc.table_scheme(C, sc.read_map(map_file, C, reading.encoding))
            figure = sc.plot.explore(own or choice.scheme(given, reading), labels, **options)
        elif picture is Picture.PEELING:
            figure = sc.plot.peeling_order(given, **options)
        elif picture in (Picture.SPLIT, Picture.MATCHING):
            draw = sc.plot.reduction_and_tail if picture is Picture.SPLIT else sc.plot.tail_matching
            figure = draw(C, None if point is None else parse_point(C.points, point), **options)
        elif picture is Picture.SAMPLE:
            labels = parse_sample(samples.drawable_for_sample(C).points, sample or [])
            figure = sc.plot.compressed_sample(choice.scheme(given, reading), labels, places, **options)
        elif map_file is not None:
            show = sc.plot.scheme_table if picture is Picture.TABLE else sc.plot.oriented_graph
            figure = show(C, sc.read_map(map_file, C, reading.encoding), **options)
        elif picture is Picture.TABLE:
            tables.drawable_as_table(C)
            figure = sc.plot.scheme_table(choice.scheme(given, reading), **options)
        else:
            graphs.drawable_as_graph(C)  # Refuse before the work of building a scheme.
            figure = sc.plot.oriented_graph(choice.scheme(given, reading), **options)
    if figure is not None:
        sc.plot.save(figure, output)
    fields = {"output": output, "picture": picture, "concepts": len(C), "points": len(C.domain)}
    answer(as_json, fields, [f"wrote {output}"])
