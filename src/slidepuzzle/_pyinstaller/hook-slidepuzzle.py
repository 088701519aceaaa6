"""What a frozen application needs and no import statement shows."""

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

datas = [*collect_data_files("slidepuzzle"), *copy_metadata("numba"), *copy_metadata("numpy")]
