from importlib.util import find_spec

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs

from clutterpy.freezing import hidden_imports

datas = collect_data_files("clutterpy")
hiddenimports = hidden_imports("clutterpy")
# The extra `lottie` loads its library through ctypes, and has no hook of its own.
binaries = collect_dynamic_libs("rlottie_python") if find_spec("rlottie_python") else []
# These are large, and a program that gives us their objects imports them itself. narwhals would bring in every
# data-frame library that is installed.
excludedimports = ["matplotlib", "narwhals", "pandas", "polars", "pyarrow", "pytest"]
#: What we need if the program uses one of these.
_NEEDED_WITH = {
    "matplotlib": "matplotlib.backends.backend_agg",
    **dict.fromkeys(("pandas", "polars", "pyarrow"), "narwhals"),
}


def hook(api):  # type: ignore[no-untyped-def]
    for library, needed in _NEEDED_WITH.items():
        if api.module_graph.find_node(library) is not None:
            api.add_imports(needed)
