workspace(name = "braid")

# BUILD files load the C++ rules from @rules_cc, as Bazel 9 requires.
local_repository(
    name = "rules_cc",
    path = "third_party/rules_cc",
)

load("//third_party:repositories.bzl", "braid_repositories")

braid_repositories()
