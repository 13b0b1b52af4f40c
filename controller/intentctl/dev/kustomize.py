"""Generates the kustomize folders from the chart: `python -m intentctl.dev.kustomize CHECKOUT`.

kubectl cannot apply a kind together with its CRD, so there are two steps. `setup` holds what must
outlast an uninstall, and `base` the rest.
"""

import re
import subprocess
import sys
from pathlib import Path

from intentctl.api.names import SYSTEM_NAMESPACE
from intentctl.dev import binaries

_HEADER = "# Generated from charts/intent-controller by `make crds`. Do not edit.\n"
_HOOK = re.compile(r"^  annotations:\n(    #.*\n)*(    helm\.sh/hook.*\n)+", re.MULTILINE)
_INDEX = """apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [resources.yaml]
"""
_NAMESPACE = f"apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {SYSTEM_NAMESPACE}\n"


def generated(checkout: Path, helm: Path) -> dict[str, str]:
    """The text of each generated file, by its path in the checkout."""
    chart = checkout / "charts/intent-controller"
    plain = _render(helm, chart)
    definitions = [text for text in plain if "\nkind: CustomResourceDefinition\n" in text]
    folders = {
        "setup": [_NAMESPACE, *definitions],
        "base": [text for text in plain if text not in definitions],
    }
    for version in ("v1", "v1beta1"):
        served = f"--api-versions=admissionregistration.k8s.io/{version}/MutatingAdmissionPolicy"
        mutating = [text for text in _render(helm, chart, served) if text not in plain]
        folders[f"mutating-{version}"] = mutating
    files = {}
    for folder, documents in folders.items():
        files[f"deploy/{folder}/kustomization.yaml"] = _HEADER + _INDEX
        files[f"deploy/{folder}/resources.yaml"] = _HEADER + "---\n".join(documents)
    return files


def _render(helm: Path, chart: Path, *flags: str) -> list[str]:
    """The documents, with hooks made plain objects, in an order of our own."""
    command = [str(helm), "template", "intentctl", str(chart), "--namespace", SYSTEM_NAMESPACE]
    rendered = subprocess.check_output([*command, *flags], text=True)
    documents = re.split(r"^---\n", _HOOK.sub("", rendered), flags=re.MULTILINE)
    return sorted(text.strip() + "\n" for text in documents if "\nkind: " in text)


if __name__ == "__main__":
    root = Path(sys.argv[1])
    programs = binaries.find(binaries.DEFAULT_KUBERNETES, print)
    for relative, content in generated(root, programs["helm"]).items():
        (root / relative).parent.mkdir(parents=True, exist_ok=True)
        (root / relative).write_text(content)
