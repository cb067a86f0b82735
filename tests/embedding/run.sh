#!/usr/bin/env bash
# Builds and tests examples/downstream outside the checkout, against the committed Braid.
# Usage: run.sh workspace | bzlmod | own-llvm PREFIX
set -euo pipefail

braid=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
cp -r "$braid/examples/downstream" "$scratch/project"
cd "$scratch/project"
trap '"$braid/bazelw" clean --expunge >/dev/null 2>&1; rm -rf "$scratch"' EXIT

# Nothing here is for Braid's sake: it keeps Bazel from downloading its own rule sets.
flags=(--noshow_progress --show_result=0 --test_output=errors "--disk_cache=~/.cache/braid/disk"
  --incompatible_strict_action_env)
offline_workspace=(--noenable_bzlmod "--override_repository=rules_cc=$braid/third_party/rules_cc"
  "--override_repository=rules_java_builtin=$braid/third_party/no_java")

offline_bzlmod() {
  local name modules=$scratch/modules
  mkdir "$modules"
  cp -r "$braid/third_party/rules_cc" "$modules/rules_cc"
  cp -r "$("$braid/bazelw" info --noenable_bzlmod install_base)/platforms" "$modules/platforms"
  flags+=(--noenable_workspace --lockfile_mode=off)
  for name in apple_support buildozer platforms protobuf rules_cc rules_java rules_license \
    rules_proto rules_python zlib; do
    mkdir -p "$modules/$name"
    echo "module(name = \"$name\")" >"$modules/$name/MODULE.bazel"
    flags+=("--override_module=$name=$modules/$name")
  done
  echo 'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")' \
    >>"$modules/platforms/MODULE.bazel"
}

run_tests() { "$braid/bazelw" test "${flags[@]}" "$@" //...; }

# Fails if Bazel fetched a repository whose name matches. Any other arguments are Bazel's.
refuse_fetched() {
  local external
  external="$("$braid/bazelw" info "${flags[@]}" "${@:2}" output_base)/external"
  if find "$external" -mindepth 1 -maxdepth 1 -type d | grep -E "($1)\$"; then
    echo "error: that should not have been fetched" >&2
    exit 1
  fi
}

# Points FILE at a git URL, tests, then points it at an archive and tests again.
test_both_sources() {
  run_tests
  git -C "$braid" archive --output="$scratch/braid.tar" HEAD
  sed -i -e 's/repo:git.bzl/repo:http.bzl/; s/git_repository/http_archive/' \
    -e 's/git_override/archive_override/; /commit = /d' \
    -e "s|remote = .*|urls = [\"file://$scratch/braid.tar\"],|" "$1"
  run_tests
  refuse_fetched 'onetbb|openblas|braid_lint'
}

sed -i -e "s|BRAID_COMMIT|$(git -C "$braid" rev-parse HEAD)|; s|BRAID_REMOTE|file://$braid|" \
  WORKSPACE MODULE.bazel

case "$1" in
workspace)
  flags+=("${offline_workspace[@]}")
  began=$SECONDS
  "$braid/bazelw" test "${flags[@]}" //:syntax
  echo "A project that uses only the prebuilt MLIR passed its first test in $((SECONDS - began)) s."
  test_both_sources WORKSPACE
  ;;
bzlmod)
  offline_bzlmod
  test_both_sources MODULE.bazel
  ;;
own-llvm)
  own="load(\"@braid//third_party/llvm:repo.bzl\", \"prebuilt_llvm\")"
  own+="\nprebuilt_llvm(name = \"llvm-project\", path = \"$2\")"
  sed -i "s|^braid_repositories()|$own\n&|" WORKSPACE
  flags+=(--repo_env=CC=gcc --cxxopt=-std=c++17 --cxxopt=-fno-exceptions --cxxopt=-fno-rtti)
  run_tests "${offline_workspace[@]}" --keep_going @braid//transforms:register @braid//runtime/...
  refuse_fetched braid_sdk "${offline_workspace[@]}"

  # The same code would compile again under Bzlmod, so one library stands for the rest.
  sed -i '/^use_repo/d; /^register_toolchains/d' MODULE.bazel
  cat >>MODULE.bazel <<END
prebuilt_llvm = use_repo_rule("@braid//third_party/llvm:repo.bzl", "prebuilt_llvm")
prebuilt_llvm(name = "llvm-project", path = "$2")
override_repo(braid, "llvm-project")
END
  offline_bzlmod
  "$braid/bazelw" build "${flags[@]}" --nobuild //... @braid//transforms:register
  "$braid/bazelw" build "${flags[@]}" @braid//transforms/runtime_calls
  refuse_fetched braid_sdk
  ;;
*)
  echo "usage: $0 workspace | bzlmod | own-llvm PREFIX" >&2
  exit 2
  ;;
esac
