# Completion for particles(1), on top of bash-completion.

# The options that a command takes. A run has no name.
_particles_options() {
    local scene='--set --count --seed' picture='--size --color --map --host-copy' length='--steps --time'
    local speed='--backend --device --threads --skin --block-size'
    local output='--out --format --frame-every --stats-every --checkpoint-every --until --resume --force'
    echo --quiet --help --version
    case $1 in
    view) echo "$speed $picture" ;;
    compare) echo --tolerance ;;
    export) echo "$scene $speed $picture --force --shape" ;;
    info) echo "$scene $speed --json" ;;
    scenes) ;;
    bench) echo "$scene $speed $picture $length --warm-up --render --json" ;;
    sweep) echo "$scene $speed $length $output --vary --cases --seeds" ;;
    *) echo "$scene $speed $picture $length $output --pause-at" ;;
    esac
}

_particles_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -P "${2-}" -W "$1" -- "${cur#"${2-}"}")
}

_particles_built_in() {
    local program=${words[0]}
    _particles_offer "$("${program/#~\//$HOME/}" scenes 2>/dev/null | cut -d' ' -f1)"
}

_particles_scene() {
    _filedir '@(yaml|yml|snap)'
    _particles_built_in
}

_particles_value() {
    case $1 in
    --backend) _particles_offer 'auto cuda cpu' ;;
    --color) _particles_offer 'speed layer radius material spin load group age id frozen position x y z
        velocity vx vy vz wx wy wz shape fragment fragment_mass temperature' ;;
    --map) _particles_offer 'pressure shear sliding_work impact_energy wear_depth none' ;;
    --skin) _particles_offer auto ;;
    --cases) _filedir '@(csv|tsv|txt)' ;;
    --out) _filedir -d ;;
    --format)
        local earlier=${cur%"${cur##*,}"}
        _particles_offer 'vtp csv dump png contacts' "$earlier"
        [[ -n $earlier ]] || _particles_offer none
        ;;
    esac
}

_particles() {
    local cur prev words cword split
    # Keeps PATH=VALUE in one word, but splits --option=VALUE.
    _init_completion -s -n : || return
    local commands='sweep view compare export info scenes bench'
    local flags=' --force --resume --render --host-copy --json --quiet --help --version '

    local k command='' operands=()
    for ((k = 1; k < cword; k++)); do
        case ${words[k]} in
        --*=* | -h) ;;
        --*) [[ $flags == *" ${words[k]} "* ]] || ((++k)) ;;
        *) operands+=("${words[k]}") ;;
        esac
    done
    if [[ " $commands " == *" ${operands[0]-} "* ]]; then
        command=${operands[0]}
        operands=("${operands[@]:1}")
    fi

    if ((k > cword)) || [[ $split == true ]]; then
        _particles_value "$prev"
    elif [[ $cur == -* ]]; then
        _particles_offer "$(_particles_options "$command")"
    else
        case $command:${#operands[@]} in
        :0)
            _particles_scene
            _particles_offer "$commands"
            ;;
        sweep:0 | info:0 | bench:0 | export:0) _particles_scene ;;
        export:1) _filedir '@(csv|vtp|data|dump|png)' ;;
        compare:[01]) _filedir snap ;;
        view:0) _filedir -d ;;
        scenes:0) _particles_built_in ;;
        esac
    fi
}

complete -F _particles particles
