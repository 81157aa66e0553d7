from PyInstaller.utils.hooks import collect_data_files

from clutterpy.freezing import hidden_imports

datas = collect_data_files("clutterpy")
hiddenimports = hidden_imports("clutterpy")
# These are large, and a program that gives us their objects imports them itself.
excludedimports = ["matplotlib", "pandas", "polars", "pyarrow", "pytest"]
