
_graphblame_revisions() {
	local -a refs
	refs=(${(f)"$(git for-each-ref --format='%(refname:short)' refs/heads refs/tags refs/remotes 2>/dev/null)"})
	compset -P '*..'
	compadd -a refs
}

local curcontext=$curcontext state line row action help
local -a fields specs

_arguments -C '-C[run as if started in DIR]:DIR:_directories' '--help' '--version' '--no-pager' \
	'1: :->command' '*:: :->arguments' && return

if [[ $state == command ]]; then
	_describe command _graphblame_commands
	return
fi
for row in $_graphblame_options; do
	fields=("${(@ps:\t:)row}")
	[[ $fields[1] == $words[1] ]] || continue
	help=${${fields[4]//\[/\\[}//\]/\\]}
	case $fields[3] in
	-) action='' ;;
	*'|'*) action=":value:(${fields[3]//|/ })" ;;
	REV) action=':revision:_graphblame_revisions' ;;
	DIR) action=':folder:_directories' ;;
	*) action=':value:_files' ;;
	esac
	[[ -z $action || $fields[2] != --* ]] || fields[2]+='='
	specs+=("*$fields[2]""[$help]$action")
done
_arguments -S $specs '*: :{_alternative "revisions:revision:_graphblame_revisions" "files:path:_files"}'
