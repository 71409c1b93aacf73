# shellcheck shell=bash disable=SC2154 # the two tables are put before this text

_graphblame_offer() {
	local word
	while IFS= read -r word; do
		[[ $word != "$current"* ]] || COMPREPLY+=("$word")
	done
}

_graphblame_refs() {
	git -C "$folder" for-each-ref --format='%(refname:short)' refs/heads refs/tags refs/remotes \
		2>/dev/null
}

_graphblame() {
	local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
	local command='' folder=. paths_only='' i row name spelling value ref
	COMPREPLY=()
	for ((i = 1; i < COMP_CWORD; i++)); do
		case ${COMP_WORDS[i]} in
		-C) folder=${COMP_WORDS[++i]} ;;
		--) paths_only=yes ;;
		-* | graphblame) ;;
		*) command=${command:-${COMP_WORDS[i]}} ;;
		esac
	done
	# bash makes three words of --format=json.
	if [[ $current == = ]]; then
		current=''
	elif [[ $previous == = ]]; then
		previous=${COMP_WORDS[COMP_CWORD - 2]}
	fi

	[[ -z $paths_only && $previous != -C ]] || return 0
	if [[ -z $command || ($command == help && $previous == help && $current != -*) ]]; then
		_graphblame_offer < <(printf '%s\n' "${_graphblame_commands[@]%%:*}")
		return 0
	fi
	for row in "${_graphblame_options[@]}"; do
		[[ $row == "$command"$'\t'* ]] || continue
		IFS=$'\t' read -r name spelling value _ <<<"$row"
		if [[ $spelling == "$previous" && $value != - ]]; then
			COMPREPLY=()
			[[ $value != *'|'* ]] || _graphblame_offer <<<"${value//|/$'\n'}"
			[[ $value != REV ]] || _graphblame_offer < <(_graphblame_refs)
			return 0
		fi
		[[ $current != -* ]] || _graphblame_offer <<<"$spelling"
	done
	[[ $current != -* ]] || return 0
	name=''
	[[ $current != *..* ]] || name=${current%..*}..
	_graphblame_offer < <(_graphblame_refs | while IFS= read -r ref; do echo "$name$ref"; done)
}

# git's own completion calls this for `git graphblame`.
_git_graphblame() {
	_graphblame
	COMPREPLY=("${COMPREPLY[@]/%/ }")
}

complete -o default -F _graphblame graphblame
