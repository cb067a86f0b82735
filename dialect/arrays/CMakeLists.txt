# The dialect registers these ops, so BraidDialect compiles them.
add_braid_tablegen(BraidArrayOpsIncGen ArrayOps.td
  ArrayOps op
)
