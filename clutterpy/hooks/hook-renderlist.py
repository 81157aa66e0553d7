from PyInstaller.utils.hooks import collect_data_files

from clutterpy.freezing import hidden_imports

datas = collect_data_files("renderlist")
hiddenimports = hidden_imports("renderlist")
