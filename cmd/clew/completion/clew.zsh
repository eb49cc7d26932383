#compdef clew
# Completion of clew for zsh. In ~/.zshrc, after compinit: source <(clew complete zsh)
_clew() {
    local line
    local -a values labels
    for line in "${(@f)$("${words[1]}" complete --words -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}"; do
        [[ -n $line ]] || continue
        values+=("${line%%$'\t'*}")
        labels+=("${(r:16:: :)${line%%$'\t'*}[1,16]}${${line%%$'\t'*}[17,-1]}  ${line#*$'\t'}")
    done
    if (( ${#values} )); then
        compadd -V clew -l -d labels -a values
    else
        compset -P '--*='
        _files
    fi
}
if [[ $funcstack[1] == _clew ]]; then
    _clew "$@"
else
    compdef _clew clew
fi
