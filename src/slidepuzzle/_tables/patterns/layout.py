"""How pattern tables are laid out in memory: shared by the code that makes them and the kernels."""

# A step is the next placement, above the shift of the order.
SHIFT_BITS = 6
SHIFT_MASK = (1 << SHIFT_BITS) - 1
NO_STEP = -1

# The columns of ``Space.placements``. EXITS marks the open edges among the first EXIT_EDGES.
# Placements are sorted by (BAND, OCCUPIED). BAND adds up 1 << BAND_BITS * (row % BAND_ROWS) over the tiles.
BAND, OCCUPIED, REGION, EXITS = range(4)
PLACEMENT_WORDS = 4
EXIT_EDGES = 63
BAND_BITS, BAND_ROWS = 3, 19

# A *lookup* leads to one label's table in one partition: a row of int64. The first seven serve a move.
(
    SLOT,  # the index of the group's state among all of a board's states
    STEPS,  # address of Space.steps
    EDGE_COUNT,
    EDGE_MAP,  # address of uint8[blank * 4 + direction]: that edge in the table's orientation
    CHANGES,  # address of orders.CHANGES
    ROW_WORDS,  # of the table, which has a row for each order
    BITS,  # address of the table: bit 1 of the value of each order and placement
    CELL_MAP,  # address of uint8[cell]: that cell in the table's orientation
    CELL_SOURCE,  # address of its inverse
    PLACEMENTS,  # address of Space.placements
    PLACEMENT_COUNT,
    GOAL,  # the solved placement; the solved order is 0
    MEMBER,  # the label's place in the solved order
    COLUMNS,
) = range(14)
LOOKUP_WORDS = 16
LOOKUP_BYTES = 8 * LOOKUP_WORDS
NO_SLOT = -1  # in the blank's lookup
