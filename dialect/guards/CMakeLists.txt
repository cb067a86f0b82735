# The dialect registers these ops, so BraidDialect compiles them.
add_braid_tablegen(BraidGuardOpsIncGen GuardOps.td
  GuardOps op
)
