"""The measurements behind the figures in the docs, other than the results table.

A study is a module here with `measure(corpora: Path, rows: Path) -> pd.DataFrame`. It reads the corpora
folder, keeps its raw rows in the CSV file `rows`, and returns the summary to print.
"""
