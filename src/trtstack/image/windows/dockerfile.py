"""A Windows image plan as a Dockerfile, in the classic builder's syntax."""

from trtstack.image.dockerfile import base_reference
from trtstack.image.plan import ImagePlan
from trtstack.image.windows import build_tools
from trtstack.image.windows.environment import ROOT, environment, toolset
from trtstack.image.windows.rendering import fill
from trtstack.layers import metadata
from trtstack.layers.files import own_files
from trtstack.platforms import WIN_64


def render(plan: ImagePlan) -> str:
    target, msvc = plan.target, toolset(plan)
    env = environment(plan, plan.layers.search, with_compilers=target.role == "devel")
    return fill(
        "Dockerfile",
        plan=plan,
        target=target,
        base=base_reference(plan),
        tools=msvc and build_tools.for_toolset(msvc),
        values=env.values,
        path=[folder.replace(ROOT, WIN_64.root) for folder in env.paths["PATH"]],
        # Only what they hold is named, so that rendering reads none of the user's files.
        last={"files": own_files.holds(target), "metadata": (WIN_64.path(metadata.FILE_NAME),)},
    )
