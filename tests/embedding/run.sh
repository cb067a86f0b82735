#!/usr/bin/env bash
# Builds and tests the downstream project outside the checkout, against the committed Braid.
# Usage: run.sh [--quick] workspace | bzlmod | own-llvm PREFIX
#
# --quick analyses everything, and compiles only what shows that the set-up works.
# $BAZEL names another Bazel than the pinned one. It fetches its rule sets as it usually does.
set -euo pipefail

usage() {
  echo "usage: $0 [--quick] workspace | bzlmod | own-llvm PREFIX" >&2
  exit 2
}

quick=false
if [[ ${1:-} == --quick ]]; then
  quick=true
  shift
fi
case "${1:-}:$#" in
workspace:1 | bzlmod:1 | own-llvm:2) ;;
*) usage ;;
esac

braid=$(cd "$(dirname "$0")/../.." && pwd)

# release/ is examples/downstream as commit 74e7ffa had it. This is git's hash of that folder.
release=fbe9ef63e68ddb1529db101912281fd7532f0d59
if [[ $(git -C "$braid" rev-parse HEAD:tests/embedding/release) != "$release" ]]; then
  echo "error: tests/embedding/release has changed; it must build as it was released" >&2
  exit 1
fi

bazel() {
  if [[ ${BAZEL:-} ]]; then
    command "$BAZEL" "$@"
  else
    # The server is too short-lived for Java's optimizing compiler to pay.
    "$braid/bazelw" "--bazelrc=$braid/bazel/strict.bazelrc" \
      --host_jvm_args=-XX:TieredStopAtLevel=1 "$@"
  fi
}

scratch=$(mktemp -d)
mkdir "$scratch/project"
cd "$scratch/project"
touch WORKSPACE # `bazel info` needs one before any project is laid out.
trap 'bazel clean --expunge >/dev/null 2>&1 || true; rm -rf "$scratch"' EXIT

common=(--keep_going --noshow_progress --show_result=0 --test_output=errors)
if [[ ! ${BAZEL:-} ]]; then
  common+=("--disk_cache=~/.cache/braid/disk" --incompatible_strict_action_env
    --nolegacy_external_runfiles)
fi

# The overrides in these two are not for Braid's sake: they keep Bazel 7 from downloading its own
# rule sets.
use_workspace() {
  flags=("${common[@]}" --noenable_bzlmod --enable_workspace)
  [[ ${BAZEL:-} ]] || flags+=("--override_repository=rules_cc=$braid/third_party/rules_cc"
    "--override_repository=rules_java_builtin=$braid/third_party/no_java")
}

use_bzlmod() {
  flags=("${common[@]}" --noenable_workspace --lockfile_mode=off)
  [[ ! ${BAZEL:-} ]] || return 0
  local name modules=$scratch/modules
  mkdir "$modules"
  cp -r "$braid/third_party/rules_cc" "$modules/rules_cc"
  cp -r "$(bazel info --noenable_bzlmod install_base)/platforms" "$modules/platforms"
  for name in apple_support buildozer platforms protobuf rules_cc rules_java rules_license \
    rules_proto rules_python zlib; do
    mkdir -p "$modules/$name"
    echo "module(name = \"$name\")" >"$modules/$name/MODULE.bazel"
    flags+=("--override_module=$name=$modules/$name")
  done
  echo 'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")' \
    >>"$modules/platforms/MODULE.bazel"
}

# Lays out the project in FOLDER of the checkout. All share one output base, so Braid compiles once.
lay_out() {
  echo "-- $1"
  find . -mindepth 1 -delete
  git -C "$braid" archive "HEAD:$1" | tar --extract --touch
  sed -i -e "s|BRAID_COMMIT|$(git -C "$braid" rev-parse HEAD)|; s|BRAID_REMOTE|file://$braid|" \
    WORKSPACE MODULE.bazel
}

use_archive() {
  git -C "$braid" archive --output="$scratch/braid.tar" HEAD
  sed -i -e 's/repo:git.bzl/repo:http.bzl/; s/git_repository/http_archive/' \
    -e 's/git_override/archive_override/; /commit = /d' \
    -e "s|remote = .*|urls = [\"file://$scratch/braid.tar\"],|" WORKSPACE MODULE.bazel
}

# Tests the project, and builds any other targets given. With --quick, it builds one small
# library, which needs TableGen and is compiled as one file.
check() {
  if $quick; then
    bazel build "${flags[@]}" --nobuild //... "$@"
    bazel build "${flags[@]}" @braid//dialect:task_interfaces
  else
    bazel test "${flags[@]}" //... "$@"
  fi
}

# Fails if Bazel fetched a repository whose name matches.
refuse_fetched() {
  local external
  external="$(bazel info "${flags[@]}" output_base)/external"
  if find "$external/" -mindepth 1 -maxdepth 1 ! -name '*.marker' | grep -E "($1)\$"; then
    echo "error: that should not have been fetched" >&2
    exit 1
  fi
}

if [[ $1 != own-llvm ]]; then
  "use_$1"
  lay_out tests/embedding/release
  check
  lay_out examples/downstream
  use_archive
  check
  refuse_fetched 'onetbb|openblas|braid_lint'
  exit
fi

common+=(--repo_env=CC=gcc --cxxopt=-std=c++17 --cxxopt=-fno-exceptions --cxxopt=-fno-rtti)
lay_out examples/downstream
own="prebuilt_llvm(name = \"llvm-project\", path = \"$2\")"
rule='"@braid//third_party/llvm:repo.bzl", "prebuilt_llvm"'
sed -i "s|^braid_repositories()|load($rule)\n$own\n&|" WORKSPACE
sed -i '/^use_repo/d; /^register_toolchains/d' MODULE.bazel
cat >>MODULE.bazel <<END
prebuilt_llvm = use_repo_rule($rule)
$own
override_repo(braid, "llvm-project")
END

use_bzlmod
check @braid//transforms:register @braid//tools:braid-opt @braid//tools:braid-run
refuse_fetched braid_sdk

# The same code would compile again, and Bazel 9 has no WORKSPACE.
if [[ ! ${BAZEL:-} ]]; then
  use_workspace
  bazel build "${flags[@]}" --nobuild //... @braid//transforms:register @braid//runtime/...
  refuse_fetched braid_sdk
fi
