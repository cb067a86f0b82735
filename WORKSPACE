workspace(name = "braid")

load("//third_party:repositories.bzl", "braid_repositories")

braid_repositories()
