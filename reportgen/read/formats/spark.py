"""A Spark DataFrame. Each partition is summarised where it lies, and the summaries are added up on the executors.

Only the DataFrame API is used, which classic sessions and Spark Connect both have.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

import pyarrow as pa

from reportgen.core.data.cases import add
from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, ReportgenError
from reportgen.read import gathering
from reportgen.read.arrow_types import flat_columns, stored_names
from reportgen.read.columns import Origin, Rows
from reportgen.read.generated_labels import term
from reportgen.read.table import HEAD_ROWS, Numbered, Progress, Table, Wanted, Work, no_rows, regrouped

# Each value is pickled. It may be an error of this program's, which is raised on the driver.
NUMBERED = "number long, value binary"
ORIGIN = Origin(term("spark_frame"), row_noun="")
# Rows have no numbers in Spark. These only keep the batches of different partitions apart.
PARTITION_STRIDE = 1 << 40
# A task adds up this many summaries of some megabytes each. Four rounds then serve 65,536 partitions.
FAN_IN = 16
LONGEST_REASON = 300


def is_spark(source: Any) -> bool:
    return type(source).__module__.startswith("pyspark.") and hasattr(source, "mapInArrow")


def _reason(error: Exception) -> str:
    """Of a failure on an executor, the last line of Python's traceback. Of any other, the first line."""
    lines = str(error).partition("JVM stacktrace:")[0].strip().splitlines() or [type(error).__name__]
    causes = [line for line in lines if line.partition(":")[0].endswith(("Error", "Exception")) and line[:1].isalpha()]
    return (causes[-1] if causes else lines[0]).strip(" :")[:LONGEST_REASON]


@contextmanager
def _running() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # A client of Spark Connect may have no py4j to import.
        if type(error).__module__.partition(".")[0] not in ("pyspark", "py4j"):
            raise
        remedy = "Check the DataFrame, and that reportgen is installed on the executors."
        raise InputError(f"Spark could not read the DataFrame: {_reason(error)}", remedy) from error


def _rows(batches: Iterator[Any], wanted: Wanted, first: int) -> Iterator[Rows]:
    for batch in filter(len, batches):
        yield Rows.of(flat_columns(batch), ORIGIN, range(first, first + len(batch))).only(wanted.names)
        first += len(batch)


def _packed(work: Callable[[], Iterable[Numbered]], number: int) -> Iterator[Any]:
    """As batches of Arrow."""

    def batch(own: int, value: Any) -> Any:
        return pa.record_batch([pa.array([own], pa.int64()), pa.array([pickle.dumps(value)])], ["number", "value"])

    try:
        for own, value in work():
            yield batch(own, value)
    except ReportgenError as error:
        yield batch(number, error)


def _unpacked(table: Any) -> list[Any]:
    """In the order of their numbers, so that sums of floats come out the same in every run."""
    values = [pickle.loads(value.as_py()) for value in table.sort_by("number")["value"]]
    for error in (value for value in values if isinstance(value, ReportgenError)):
        raise error
    return values


def _of_partition(wanted: Wanted, work: Work, batches: Iterator[Any]) -> Iterator[Any]:
    from pyspark import TaskContext

    number = TaskContext.get().partitionId()
    rows = regrouped(_rows(batches, wanted, number * PARTITION_STRIDE), wanted.batch_rows)
    return _packed(partial(work, number, rows), number)


@frozen
class _Spread:
    frame: Any
    count: int
    """The numbers are expected to be below this."""

    def beside(self, more: Iterable[Numbered]) -> "_Spread":
        sent = [(number, pickle.dumps(value)) for number, value in more]
        return _Spread(self.frame.union(self.frame.sparkSession.createDataFrame(sent, NUMBERED)), self.count)

    def _grouped(self, size: int, work: Callable[[int, list[Any]], Iterable[Numbered]], count: int) -> "_Spread":
        """Each group has `size` numbers in a row."""

        def of_group(table):  # type: ignore[no-untyped-def]  # Spark reads annotations as requests.
            number = table["group"][0].as_py()
            found = list(_packed(lambda: work(number, _unpacked(table)), number))
            return pa.Table.from_batches(found, pa.schema({"number": pa.int64(), "value": pa.binary()}))

        groups = self.frame.selectExpr("number", "value", f"number div {size} as group").groupBy("group")
        return _Spread(groups.applyInArrow(of_group, NUMBERED), count)

    def by_number(self, work: Callable[[int, list[Any]], Iterable[Numbered]], count: int) -> "_Spread":
        return self._grouped(1, work, count)

    def total(self) -> Any:
        """The driver gets a few summaries, whatever the number of partitions."""
        spread = self
        with _running():
            while spread.count > FAN_IN:
                count = -(-spread.count // FAN_IN)
                spread = spread._grouped(FAN_IN, lambda number, values: [(number, reduce(add, values))], count)
            values = _unpacked(spread.frame.toArrow())
        if not values:
            raise no_rows(ORIGIN.file)
        return reduce(add, values)


class SparkTable(Table):
    name = ORIGIN.file
    is_remote = True

    def __init__(self, frame: Any) -> None:
        self.frame = frame
        with _running():
            top = frame.limit(HEAD_ROWS).toArrow()
            self.rows_known, last = len(top), 0
            if len(top) == HEAD_ROWS:
                numbers = frame.selectExpr("spark_partition_id() as number")
                self.rows_known, last = numbers.selectExpr("count(*)", "max(number)").first()
        if not len(top):
            raise no_rows(self.name)
        self.stored, self.partitions = stored_names(top), last + 1
        self.head = Rows.of(flat_columns(top), ORIGIN, range(len(top)))

    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        if gathering.stays_remote(self):
            raise InputError(
                "This would bring every row of a Spark DataFrame to one machine.", "Join or pivot it in Spark first."
            )
        return iter(self.map_reduce(wanted, lambda rows: [rows], progress))

    def spread(self, wanted: Wanted, work: Work) -> _Spread:
        stored = dict.fromkeys(self.stored[name] for name in wanted.names)
        with _running():
            narrow = self.frame.select([f"`{name.replace('`', '``')}`" for name in stored])
            return _Spread(narrow.mapInArrow(partial(_of_partition, wanted, work), NUMBERED), self.partitions)
