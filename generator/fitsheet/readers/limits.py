"""How much input is read. Anything larger is refused before the work starts."""

MAX_BYTES = 20 * 2**20
MAX_CELLS = 5_000_000
MAX_DATA_ROWS = 100_000
MAX_STUDENTS = 20_000
