# Tunes the general models again. The results are shipped in resources/general, so no table needs it.

from stanceflow.datasets.general_recipe import recipe
from stanceflow.workflow.planning.backbones import slug

GENERAL = f"{paths.results}/general{paths.mark}"
FAMILIES = recipe().families
GROUPS = [(name, group) for name, family in FAMILIES.items() for group in family.held_out]


def general():
    return plan.text_variants["general"]


def general_corpus(pattern, corpus):
    datasets = [id_ for id_ in plan.text_datasets.corpora if id_.partition(".")[0] == corpus]
    return expand(pattern, dataset=datasets)


def family_spec(family):
    """That of the variant `general`, with the family's own settings and no model's file."""
    spec = general().spec(plan.text_datasets[plan.text_datasets.released[0]])
    settings = spec.candidates[0] | FAMILIES[family].settings
    if FAMILIES[family].settings:
        settings["backbone"] = plan.backbones.swapped(settings["backbone"])
    pins = {settings["backbone"]: paths.backbone.format(backbone=slug(settings["backbone"]))}
    return spec.model_dump() | {"files": {}, "candidates": [settings], "backbones": pins}


def family_backbone(family):
    return list(family_spec(family)["backbones"].values())


def family_samples(pattern):
    return lambda w: expand(pattern, family=w.family, corpus=FAMILIES[w.family].samples)


def of_every_group(pattern):
    return [pattern.format(family=family, group=group) for family, group in GROUPS]


rule general_sample:
    input:
        texts=lambda w: general_corpus(paths.texts, w.corpus),
        labels=lambda w: general_corpus(paths.text_labels, w.corpus),
        backbones=lambda w: family_backbone(w.family),
    output:
        pairs=f"{GENERAL}/{{family}}/samples/{{corpus}}.parquet",
        states=f"{GENERAL}/{{family}}/samples/{{corpus}}.safetensors",
    log:
        f"{paths.logs}/general_sample/{{family}}/{{corpus}}.log",
    wildcard_constraints:
        family=one_of(FAMILIES),
    threads: lambda w: general().definition.threads
    resources:
        **method_resources(lambda w: general().definition, plan.config),
    params:
        size=lambda w: FAMILIES[w.family].samples[w.corpus],
        tuning=lambda w: FAMILIES[w.family].tuning.model_dump(include={"layers", "max_tokens"}),
        settings=lambda w: family_spec(w.family),
        access=lambda w, input: general().access(w.corpus),
        code=script_code("general_sample"),
    script:
        "../workflow/scripts/general_sample.py"


rule general_adapter:
    input:
        pairs=family_samples(rules.general_sample.output.pairs),
        states=family_samples(rules.general_sample.output.states),
        backbones=lambda w: family_backbone(w.family),
    output:
        head=f"{GENERAL}/{{family}}/without_{{group}}.safetensors",
        logits=f"{GENERAL}/{{family}}/without_{{group}}.parquet",
    log:
        f"{paths.logs}/general_adapter/{{family}}/{{group}}.log",
    wildcard_constraints:
        family=one_of(FAMILIES),
    threads: lambda w: general().definition.threads
    resources:
        **method_resources(lambda w: plan.text_variants["tuned"].definition, plan.config),
    params:
        corpora=lambda w: list(FAMILIES[w.family].samples),
        held_out=lambda w: FAMILIES[w.family].held_out[w.group],
        tuning=lambda w: FAMILIES[w.family].tuning.model_dump(),
        subjects=recipe().subjects,
        only_sides=recipe().only_sides,
        settings=lambda w: family_spec(w.family),
        code=script_code("general_adapter"),
    script:
        "../workflow/scripts/general_adapter.py"


rule general_models:
    input:
        heads=of_every_group(rules.general_adapter.output.head),
        logits=of_every_group(rules.general_adapter.output.logits),
        backbones=lambda w: [pin for name in FAMILIES for pin in family_backbone(name)],
    output:
        [f"{GENERAL}/{family.file}" for family in FAMILIES.values()],
        [f"{GENERAL}/{file}" for family in FAMILIES.values() for file in family.held_out_files()],
        scores=f"{GENERAL}/held_out.csv",
    log:
        f"{paths.logs}/general_models.log",
    threads: 1
    resources:
        **fixed_resources(mem_mb=4000, runtime=30),
    params:
        specs=lambda w: {name: family_spec(name) for name in FAMILIES},
        families={name: family.model_dump() for name, family in FAMILIES.items()},
        code=script_code("general_models", lambda w: general().code),
    script:
        "../workflow/scripts/general_models.py"
