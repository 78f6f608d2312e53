# No rule here takes the corpus's labels or the answers, so a method cannot see a test label.


def method_inputs(w):
    return plan.variants[w.variant].inputs(plan.topics[w.topic], w.split)


def recipe(w):
    return plan.variants[w.variant].recipe(plan.topics[w.topic]).model_dump()


def access(w, input):
    """Taking `input` hides this from Snakemake's change tracking, so a new cap reruns nothing."""
    return plan.variants[w.variant].access(w.topic)


def method_code(script):
    return lambda w: script_code(script) + plan.variants[w.variant].code


def asked(need):
    return lambda w: getattr(plan.variants[w.variant].entry, need)


rule trial:
    input:
        unpack(method_inputs),
    output:
        paths.trial,
    log:
        f"{paths.logs}/trial/{{topic}}.{{split}}.{{variant}}.{{trial}}.log",
    threads: asked("threads")
    resources:
        mem_mb=asked("mem_mb"),
        runtime=asked("runtime"),
    params:
        settings=recipe,
        access=access,
        code=method_code("trial"),
    script:
        "../workflow/scripts/trial.py"


rule tune:
    input:
        unpack(method_inputs),
        trials=lambda w: expand(paths.trial, trial=plan.variants[w.variant].trial_jobs, **w),
    output:
        paths.tuned,
    log:
        f"{paths.logs}/tune/{{topic}}.{{split}}.{{variant}}.log",
    threads: asked("threads")
    resources:
        mem_mb=asked("mem_mb"),
        runtime=asked("runtime"),
    params:
        settings=recipe,
        access=access,
        code=method_code("tune"),
    script:
        "../workflow/scripts/tune.py"


rule fit:
    input:
        unpack(method_inputs),
        tuned=paths.tuned,
    output:
        paths.model,
    log:
        f"{paths.logs}/fit/{{topic}}.{{split}}.{{variant}}.{{seed}}.log",
    wildcard_constraints:
        variant=one_of(plan.with_temporary_weights(False)),
    threads: asked("threads")
    resources:
        mem_mb=asked("mem_mb"),
        runtime=asked("runtime"),
    params:
        settings=recipe,
        access=access,
        code=method_code("fit"),
    script:
        "../workflow/scripts/fit.py"


use rule fit as fit_large with:
    output:
        temp(paths.model),
    wildcard_constraints:
        variant=one_of(plan.with_temporary_weights(True)),


rule predict:
    input:
        unpack(method_inputs),
        model=paths.model,
    output:
        predictions=paths.predictions,
        record=paths.record,
    log:
        f"{paths.logs}/predict/{{topic}}.{{split}}.{{variant}}.{{seed}}.{{part}}.log",
    threads: asked("threads")
    resources:
        mem_mb=asked("mem_mb"),
        runtime=asked("runtime"),
    params:
        settings=recipe,
        access=access,
        code=method_code("predict"),
    script:
        "../workflow/scripts/predict.py"
