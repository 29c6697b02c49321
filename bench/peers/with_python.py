"""The published table in plain Python: no checks, no other formats."""

import json
import sys

from published import HEADER, KW_PER_GPU, MODELS

FLAGS = {"dp_attention": "dp_attn", "prefill_dp_attention": "pfill_dp_attn", "decode_dp_attention": "dec_dp_attn"}


def energy(run):
    watts = KW_PER_GPU[run["hw"].partition("-")[0]] * 1000
    return watts / run["tput_per_gpu"] * (run["isl"] + run["osl"]) / 3600


def line(run, wh):
    if run["disagg"]:
        gpus = f"{run['num_prefill_gpu'] + run['num_decode_gpu']} GPUs disagg"
    else:
        gpus = f"{run['tp']} GPUs"
    features = ", mtp" if run["spec_decoding"] == "mtp" else ""
    for field, name in FLAGS.items():
        if run.get(field) in ("true", True):
            features += ", " + name
    return (
        f"| {run['precision']} {MODELS[run['infmax_model_prefix']]} {run['isl'] // 1024}k/{run['osl'] // 1024}k"
        f" | {run['mean_intvty']:.1f} | {run['mean_e2el']:.1f}"
        f" | {run['hw']} {run['framework']} ({gpus}, conc: {run['conc']}{features})"
        f" | {wh:.{1 if wh >= 10 else 2}f} | {wh / 200 * 60:.2f} |"
    )


with open(sys.argv[1], "rb") as file:
    runs = json.load(file)
runs.sort(key=energy)
print(HEADER)
print("\n".join(line(run, energy(run)) for run in runs))
