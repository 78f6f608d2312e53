"""Open a task of either kind."""

from stanceflow.files import StrPath
from stanceflow.tasks.task import Task
from stanceflow.tasks.texts import TextTask
from stanceflow.tasks.users import UserTask


def read_task(kind: str, corpus: StrPath, membership: StrPath) -> Task:
    return (
        UserTask.read(corpus, membership) if kind == "users" else TextTask.read(corpus, membership)
    )
