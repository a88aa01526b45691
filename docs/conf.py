"""Settings for the manual's site, which `make docs` builds with a reference from the docstrings."""

import inspect
import re
import shutil
from pathlib import Path

import samplecomp as sc

project, release = "samplecomp", sc.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_enable_extensions, myst_heading_anchors = ["html_image"], 3
html_theme, html_title, html_show_copyright = "furo", project, False
default_role = "literal"
autodoc_member_order, autodoc_typehints = "bysource", "none"
napoleon_use_param = napoleon_use_rtype = False  # the types are described in words, and link to nothing
napoleon_custom_sections = [("Attributes", "params_style")]

# The pages of the reference. The names of `samplecomp` itself are grouped by the package that defines them.
PAGES = {
    "Classes and files": ["classes", "formats", "tables", "runtime"],
    "Dimensions": ["dimensions"],
    "Schemes and graphs": ["schemes", "graph", "verifier"],
    "Search": ["search", "sat", "symmetry"],
    "Errors": ["errors"],
}


def entry(module, name):
    thing = getattr(module, name)
    kind = "class" if inspect.isclass(thing) else "function" if callable(thing) else "data"
    return f".. auto{kind}:: {module.__name__}.{name}\n" + "   :members:\n   :show-inheritance:\n" * (
        kind == "class"
    )


def reference_pages():
    """Each page's title, module and names."""
    modules = [name for name in sc.__all__ if inspect.ismodule(getattr(sc, name))]
    titles = {package: title for title, packages in PAGES.items() for package in packages}
    homes = {n: titles[getattr(sc, n).__module__.split(".")[1]] for n in sc.__all__ if n not in modules}
    for title in PAGES:
        yield title, sc, [name for name, home in homes.items() if home == title]
    for module in (getattr(sc, name) for name in modules):
        yield module.__name__, module, module.__all__


def write_reference(app):
    shutil.rmtree(folder := Path(app.srcdir, "reference"), ignore_errors=True)
    folder.mkdir()
    for title, module, names in reference_pages():
        parts = [
            f"{title}\n{'=' * len(title)}\n",
            *(entry(module, name) for name in sorted(names, key=str.lower)),
        ]
        (folder / f"{re.sub(r'[ .]', '-', title.lower())}.rst").write_text("\n".join(parts), "utf-8")


def add_contents(app, page, source):
    """The side bar has a part for each section of the first page, with the pages that it links to."""
    if page == "index":
        sections = re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", source[0], re.M | re.S)
        parts = {title: re.findall(r"\]\(([\w-]+)\.md\)", text) for title, text in sections}
        for title, pages in (parts | {"Reference": ["reference/*"]}).items():
            source[0] += "\n".join(
                ["\n```{toctree}", f":caption: {title}", ":hidden:", ":glob:", *pages, "```\n"]
            )


def plain_bars(app, kind, name, thing, options, lines):
    """In a docstring |C| is a size, which reStructuredText would take for a substitution."""
    in_code = False
    for i, line in enumerate(lines):
        in_code = line.lstrip().startswith(">>>") or (in_code and bool(line.strip()))
        if not in_code:
            lines[i] = re.sub(r"(`+).*?\1|\|", lambda found: found[0] if found[1] else r"\|", line)


def skip_inner_members(app, kind, name, thing, skip, options):
    """Leave out the methods that scikit-learn adds, and the hooks by which a learner's parts are joined."""
    in_learners = getattr(thing, "__module__", "").startswith("samplecomp.learners")
    return (
        True
        if re.fullmatch(r"set_\w+_request", name) or (in_learners and "Returns" not in (thing.__doc__ or ""))
        else None
    )


def setup(app):
    app.connect("builder-inited", write_reference)
    app.connect("source-read", add_contents)
    app.connect("autodoc-process-docstring", plain_bars)
    app.connect("autodoc-skip-member", skip_inner_members)
