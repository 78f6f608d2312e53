from stanceflow.job import job
from stanceflow.reddit.vault import Vault
from stanceflow.removal.forgetting import Places, forget

with job() as rule:
    forget(Vault(rule.params.settings["private"]), Places(**rule.params.settings["places"]))
