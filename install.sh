#!/bin/sh
# Installs a released gitflow-hooks without Rust, and then runs `gitflow-hooks install`.
#
# Nothing runs before the last line, so a download of this script that is cut short does no harm.

set -eu

# The copy that is attached to a release names that release here.
release=''

usage() {
  cat <<'END'
Install a released gitflow-hooks, then run `gitflow-hooks install`

Usage: install.sh [--from URL] [--to FOLDER] [--no-setup | -- INSTALL_OPTION...]

Options:
  --from URL   Where a release's files are: an https or file URL, or a folder
  --to FOLDER  Where the program goes [default: ~/.local/bin if it is on PATH, else ~/.cargo/bin]
  --no-setup   Only put the program in place, and leave Claude Code's settings alone
  -h, --help   Print help

Examples:
  curl -fsSL "$RELEASE/install.sh" | sh
  sh install.sh --from ./dist -- --yes
END
}

say() { printf '%s\n' "$@" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

# Ends with the error $1 and, if there is one, the hint $2.
fail() {
  say "error: $1" ${2:+"hint: $2"}
  exit 2
}

on_path() {
  case :$PATH: in
    *:"$1":* | *:"$1/":*) ;;
    *) return 1 ;;
  esac
}

# Prints the Rust target whose binary runs here.
target() {
  case $(uname -s)/$(uname -m) in
    Linux/x86_64 | Linux/amd64) echo x86_64-unknown-linux-musl ;;
    Linux/aarch64 | Linux/arm64) echo aarch64-unknown-linux-musl ;;
    Darwin/x86_64) echo x86_64-apple-darwin ;;
    Darwin/arm64) echo aarch64-apple-darwin ;;
    *) fail "there is no released binary for $(uname -s) on $(uname -m)" 'build it from source with cargo' ;;
  esac
}

# Prints the folder for the program. A project's hooks look on PATH and in ~/.cargo/bin; an earlier copy in one
# of our two folders is replaced, or it might hide the new one.
usual_folder() {
  [ -n "${HOME-}" ] || fail 'HOME is not set' 'name a folder with --to'
  if [ -e "$HOME/.local/bin/gitflow-hooks" ] ||
    { on_path "$HOME/.local/bin" && [ ! -e "$HOME/.cargo/bin/gitflow-hooks" ]; }; then
    printf '%s\n' "$HOME/.local/bin"
  else
    printf '%s\n' "$HOME/.cargo/bin"
  fi
}

# Copies the release's file $1 into the scratch folder.
fetch() {
  case $release in
    https://* | file://* | http://localhost[:/]* | http://127.0.0.1[:/]*)
      if has curl; then
        curl --fail --silent --show-error --location --globoff --proto-redir =https --output "$scratch/$1" "$release/$1"
      elif has wget; then
        wget -q -O "$scratch/$1" "$release/$1"
      else
        fail 'neither curl nor wget is installed' 'download the files and name their folder with --from'
      fi
      ;;
    *://*) fail "$release is not an https URL, so the download and its checksum could both be replaced on the way" ;;
    *) cp -- "$release/$1" "$scratch/$1" ;;
  esac || fail "cannot fetch $release/$1"
}

# Checks the fetched file $1 against its fetched checksum.
verify() {
  if has sha256sum; then
    actual=$(sha256sum <"$scratch/$1")
  elif has shasum; then
    actual=$(shasum -a 256 <"$scratch/$1")
  else
    fail 'neither sha256sum nor shasum is installed, so the download cannot be verified'
  fi
  expected=$(tr -d '\r' <"$scratch/$1.sha256" | tr A-F a-f)
  [ "${actual%% *}" = "${expected%% *}" ] ||
    fail "$1 does not match its checksum, so nothing was installed" 'try again, and report it if it happens twice'
}

# Puts the program in the folder $1. The last step is a rename, so a hook never finds half a program.
place() {
  archive=gitflow-hooks-$(target).tar.gz
  { mkdir -p -- "$1" && scratch=$(mktemp -d "$1/.gitflow-hooks.XXXXXX"); } ||
    fail "cannot write to $1" 'name another folder with --to'
  trap 'rm -rf -- "$scratch"' EXIT
  trap 'exit 2' HUP INT TERM
  fetch "$archive"
  fetch "$archive.sha256"
  verify "$archive"
  tar -xzOf "$scratch/$archive" gitflow-hooks >"$scratch/gitflow-hooks" || fail "cannot unpack $archive"
  chmod 755 "$scratch/gitflow-hooks"
  version=$("$scratch/gitflow-hooks" --version </dev/null) || fail "the program in $archive does not run on this machine"
  mv -f -- "$scratch/gitflow-hooks" "$1/"
  say "Put $version in $1."
}

main() {
  folder='' setup=yes
  while [ $# -gt 0 ]; do
    case $1 in
      --from | --to)
        [ -n "${2-}" ] || fail "$1 needs a value"
        if [ "$1" = --from ]; then release=$2; else folder=$2; fi
        shift
        ;;
      --from=*) release=${1#*=} ;;
      --to=*) folder=${1#*=} ;;
      --no-setup) setup='' ;;
      -h | --help) usage && return ;;
      --) shift && break ;;
      *) fail "unknown argument $1" "options for \`gitflow-hooks install\` go after --; see --help" ;;
    esac
    shift
  done
  [ -n "$release" ] || fail 'this copy of the script belongs to no release' 'say where the files are with --from URL'
  release=${release%/}
  [ -n "$folder" ] || folder=$(usual_folder)
  case $folder in /*) ;; *) folder=$PWD/$folder ;; esac

  place "${folder%/}"
  on_path "${folder%/}" || say "warning: $folder is not on your PATH. Add it in your shell's profile."
  [ -n "$setup" ] || return 0
  # Piped into sh, standard input is this script, so the question has to be put to the terminal itself.
  if [ ! -t 0 ] && [ -t 2 ] && (exec </dev/tty) 2>/dev/null; then
    "$folder/gitflow-hooks" install "$@" </dev/tty
  else
    "$folder/gitflow-hooks" install "$@"
  fi
}

{ main "$@"; }
