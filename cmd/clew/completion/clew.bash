# Completion of clew for bash. In ~/.bashrc: source <(clew complete bash)
_clew() {
    local line value words=("${COMP_WORDS[@]:1:COMP_CWORD}")
    COMPREPLY=()
    # bash hands over the word as it was typed; read takes out its backslashes.
    IFS= read value <<<"${words[COMP_CWORD - 1]}"
    words[COMP_CWORD - 1]=$value
    while IFS= read -r line; do
        printf -v value %q "${line%%$'\t'*}"
        # Descriptions are added only when bash lists candidates, never when it inserts one.
        if [[ $COMP_TYPE == 63 && -n ${line#*$'\t'} ]]; then
            printf -v value '%-16s %s' "$value" "${line#*$'\t'}"
        fi
        COMPREPLY+=("$value")
    done < <("${COMP_WORDS[0]}" complete --words -- "${words[@]}" 2>/dev/null)
    # A lone candidate is inserted whatever bash was asked to do.
    if [[ ${#COMPREPLY[@]} == 1 && $COMP_TYPE == 63 ]]; then
        COMPREPLY=()
    fi
}
complete -o default -F _clew clew
