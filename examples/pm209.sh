#!/usr/bin/env bash
# Train, index and evaluate one model of table 4 in the MPMQA paper, with the paper's settings.
#   examples/pm209.sh PM209_FOLDER WORK ROW [more options for train]
set -euo pipefail
data=$1 row=$3 here=$2/$3
case $row in
    PRg) options=(--tasks retrieval --retrieval pooled) ;;
    PR) options=(--tasks retrieval --retrieval tokens) ;;
    PRg+TA) options=(--tasks retrieval,text --retrieval pooled) ;;
    PR+TA) options=(--tasks retrieval,text --retrieval tokens) ;;
    URA) options=(--tasks retrieval,text,selection --retrieval tokens) ;;
    TA) options=(--tasks text) ;;
    VA) options=(--tasks selection) ;;
    *) echo "ROW is one of PRg, PR, PRg+TA, PR+TA, URA, TA and VA" >&2 && exit 2 ;;
esac
shift 3

manualqa train "$data" --out "$here/model" --model ura-base --modalities text,layout,vision --whole-pages \
    --epochs 20 --batch-size 8 --learning-rate 3e-5 --dropout --hard-negatives 0 --workers 1 --resume \
    "${options[@]}" "$@"
manualqa index "$data" --store "$here/store" --model "$here/model"
manualqa evaluate "$data" --store "$here/store" --out "$here/scores" --min-confidence 0
