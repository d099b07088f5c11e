"""Writes the files beside it, with types that Go's writer lacks. It needs pyarrow, pandas and fastparquet."""
from datetime import datetime, timedelta

import numpy
import pandas
import pyarrow
from pyarrow import parquet

start = datetime(2026, 5, 4, 8, 0, 0)
parquet.write_table(pyarrow.table({
    "frame": pyarrow.array([0, 1], pyarrow.uint8()),
    "id": pyarrow.array([2**63 + 1] * 2, pyarrow.uint64()),
    "group": pyarrow.array([2**32 - 2] * 2, pyarrow.uint32()),
    "x_px": numpy.array([100.5, 1024], numpy.float16),
    "y_px": numpy.array([-0.25, 0], numpy.float16),
    "timestamp": pyarrow.array([start, start + timedelta(seconds=1)], pyarrow.timestamp("ns")),
}), "types.parquet", use_deprecated_int96_timestamps=True, store_schema=False, write_statistics=False)


def seen(track, left, xs):
    return {"id": track, "xyxy": [left, 10, left + 50, 60], "keypoints": {"x": xs, "y": [20.0, 30.0]}}


parquet.write_table(pyarrow.Table.from_pylist([
    {"frame": 0, "id": 90, "width": 640, "objects": [seen(1, 200, [210.0, 220.0]), seen(2, 400, [None, 420.0])]},
    {"frame": 1, "id": 91, "width": 640, "objects": []},
    {"frame": 2, "id": 92, "width": 640, "objects": None},
    {"frame": 3, "id": 93, "width": 640, "objects": [seen(1, 201, [211.0, 221.0])]},
]), "nested.parquet", store_schema=False, write_statistics=False)

texts = pandas.DataFrame({"id": ["a", "a", "a"], "team": ["home", None, ""]}, dtype=object)
texts.assign(frame=[0, 1, 2], x=[1, 2, 3], y=5).to_parquet("padded.parquet", engine="fastparquet", compression="snappy")
