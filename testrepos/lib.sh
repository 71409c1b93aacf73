# shellcheck shell=bash
# Builds repositories with fixed authors and dates, so that commit ids are the same on every run.

export GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL=/dev/null
export GIT_AUTHOR_NAME='Ada Author' GIT_AUTHOR_EMAIL=ada@example.org
export GIT_COMMITTER_NAME='Cy Committer' GIT_COMMITTER_EMAIL=cy@example.org
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

# Moves the clock on by a day, or by DAYS.
tick() {
	clock=$((${clock:-1704103200} + ${1:-1} * 86400))
	export GIT_AUTHOR_DATE="@$clock +0100" GIT_COMMITTER_DATE="@$clock +0100"
}

# new_repo [DIR]: makes a repository and enters it. Its first commit is dated 2024-01-02.
# shellcheck disable=SC2120 # DIR is optional
new_repo() {
	git init -q -b main --template= "${1:-.}"
	cd "${1:-.}" || return
	clock=1704103200
}

# write PATH [LINE...]
write() {
	local path=$1
	shift
	[[ $path != */* ]] || mkdir -p -- "${path%/*}"
	if (($# > 0)); then printf '%s\n' "$@"; fi >"$path"
}

# commit SUBJECT [AUTHOR]: commits everything.
commit() {
	local author=${2:-Ada Author}
	local login=${author%% *}
	tick 1
	git add -A
	GIT_AUTHOR_NAME=$author GIT_AUTHOR_EMAIL=${login,,}@example.org \
		git commit -q --allow-empty -m "$1"
}

# merge BRANCH...
merge() {
	tick 1
	git merge -q --no-ff -m "Merge $*" "$@" >/dev/null
}
