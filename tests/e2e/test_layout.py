"""The dependency rules of docs/architecture.md, checked against the CMake files and the sources."""

import functools
import re

import pytest
from program import ROOT

LAYERS = re.search(r"foreach\(layer ([\w ]+)\)", (ROOT / "CMakeLists.txt").read_text())[1].split()
METHODS = re.findall(r"^add_method\((\w+)\)", (ROOT / "src/methods/CMakeLists.txt").read_text(), re.MULTILINE)
METHOD_NAME = re.compile("|".join(rf"(?<![a-z]){name.replace('_', '.?')}(?![a-z])" for name in METHODS), re.IGNORECASE)
PARAMETER_SELECTORS = {
    ".cpp": re.compile(r'"(k_total|delta)"'),
    ".hpp": re.compile(r'"(k_total|delta)"'),
    ".ts": re.compile(r'"(k_total|delta)"|\.(k_total|delta)\b'),
}
COMMENT_OR_STRING = re.compile(r'//.*|/\*[\s\S]*?\*/|("(?:\\.|[^"\\\n])*")')
HELP_EXAMPLES = re.compile(r'"driversweep [^\n]*|such as [^\n]*')


def list_sources(layer):
    directories = (ROOT / "src" / layer, ROOT / "include/driversweep" / layer)
    return [path for directory in directories for path in directory.rglob("*") if path.suffix in PARAMETER_SELECTORS]


@functools.cache
def find_linked_layers(layer):
    """Returns the layers that `layer` links, directly or transitively."""
    match = re.search(r"\bLAYERS\b([a-z\s]*)", (ROOT / "src" / layer / "CMakeLists.txt").read_text())
    direct_layers = set(match[1].split()) if match else set()
    return direct_layers.union(*map(find_linked_layers, direct_layers))


def list_includes(path):
    return re.findall(r'^#\s*include [<"](.*)[>"]', path.read_text(), re.MULTILINE)


def read_code(path):
    """Returns the text of `path` without its comments and the examples in its help and messages."""
    return HELP_EXAMPLES.sub("", COMMENT_OR_STRING.sub(lambda match: match[1] or "", path.read_text()))


def test_every_source_directory_is_a_layer():
    directories = [*ROOT.glob("src/*/"), *ROOT.glob("include/driversweep/*/")]
    assert {directory.name for directory in directories if directory.is_dir()} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_links_only_earlier_layers_and_includes_only_those(layer):
    assert find_linked_layers(layer) <= set(LAYERS[: LAYERS.index(layer)])
    included_layers = {
        (path.name, header.removeprefix("driversweep/").split("/")[0])
        for path in list_sources(layer)
        for header in list_includes(path)
    }
    forbidden_layers = set(LAYERS) - find_linked_layers(layer) - {layer}
    assert layer in {name for _, name in included_layers}
    assert [(file, name) for file, name in included_layers if name in forbidden_layers] == []


def test_store_and_analysis_link_neither_each_other_nor_methods():
    assert {"store", "analysis", "methods"} <= find_linked_layers("sweep")
    assert find_linked_layers("store").isdisjoint({"analysis", "methods"})
    assert find_linked_layers("analysis").isdisjoint({"store", "methods"})


def test_installed_headers_include_only_installed_headers():
    headers = [*ROOT.glob("include/**/*.hpp"), *(ROOT / "src/methods" / name / f"{name}.hpp" for name in METHODS)]
    includes = [(path.name, header) for path in headers for header in list_includes(path)]
    assert [(file, header) for file, header in includes if header.split("/")[0] in LAYERS] == []


@pytest.mark.parametrize("header, expected_layer", [("hdf5.h", "store"), ("mpi.h", "sweep")])
def test_hdf5_and_mpi_are_each_confined_to_one_layer(header, expected_layer):
    layers = {layer for layer in LAYERS for path in list_sources(layer) if header in list_includes(path)}
    assert layers == {expected_layer}


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "methods"])
def test_only_the_methods_layer_names_a_method_or_a_cut_parameter(layer):
    """`simulate` is exempt, since it writes an example sweep file."""
    violations = [
        (path.name, match[0])
        for path in list_sources(layer)
        if path != ROOT / "src/cli/simulate.cpp"
        for pattern in (METHOD_NAME, PARAMETER_SELECTORS[path.suffix])
        for match in pattern.finditer(read_code(path))
    ]
    assert violations == []


def test_the_name_check_detects_each_method_in_its_own_header():
    assert METHODS
    assert all(METHOD_NAME.search(read_code(ROOT / "src/methods" / name / f"{name}.hpp")) for name in METHODS)
