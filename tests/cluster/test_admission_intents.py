"""Who may write an Intent, and who is then named as its author."""

from itertools import product

import pytest
import yaml

from intentctl.api.names import AUTHORS, RETRY, join_authors, split_authors
from tests.support import Team, applied, authored, config_map, eventually, intent, refused
from tests.support.world import meta

POLICY = "'intentctl-intents'"
EDIT = {"spec": {"lifecycle": "Once"}}
AUTHORING = {
    "edit": EDIT,
    "add-a-field": {"spec": {"source": {"utterance": "hello"}}},
    "remove-a-field": {"spec": {"nonGoals": None}},
    "revoke": {"spec": {"desiredState": "Revoked"}},
    "retry": {"metadata": {"annotations": {RETRY: "1"}}},
}
OTHER = {
    "pause": {"spec": {"desiredState": "Paused"}},
    "label": {"metadata": {"labels": {"team": "web"}}},
    "finalizer": {"metadata": {"finalizers": ["example.com/hold"]}},
    "empty-retry": {"metadata": {"annotations": {RETRY: ""}}},
}


def each(changes):
    return pytest.mark.parametrize("change", changes.values(), ids=changes)


def web(version="1", **spec):
    guard = {"id": "keep", "match": "action.verb == 'delete'"}
    return intent("web", applied("g", config_map("web", v=version)), nonGoals=[guard], **spec)


def authors(stored):
    return split_authors(stored["metadata"]["annotations"][AUTHORS])


def change_as(who, change, *named):
    """Patches the Intent, naming these authors."""
    return who.patch("Intent", "web", authored({"metadata": {}} | change, *named))


def report(team, phase="Succeeded", generation=1):
    status = {"status": {"phase": phase, "observedGeneration": generation}}
    team.admin.as_controller().replace(team.admin.get("Intent", "web") | status, "status")


def editor_without_use(team):
    editor = team.admin.as_user("editor")
    team.grant(editor, ["*"], ["intents"], groups=["intentctl.dev"])
    return editor


@pytest.fixture
def written(each_team):
    """A team whose agent has written the Intent."""
    each_team.agent.create(authored(web(), each_team.agent.user))
    return each_team


@pytest.fixture(scope="module")
def unchanged(each_shared_team):
    """As `written`, with an editor who lacks `use`, for tests whose every change is refused."""
    each_shared_team.agent.create(authored(web(), each_shared_team.agent.user))
    return each_shared_team, editor_without_use(each_shared_team)


def test_use_is_needed_on_the_very_account(each_team):
    other = web(authorization={"serviceAccountName": "agent"})
    with refused(POLICY, "resourceNames: [agent], verbs: [use]"):
        each_team.author.create(authored(other, "author"))


@each(AUTHORING)
def test_authoring_needs_use(unchanged, change):
    team, editor = unchanged
    with refused(POLICY, "may not use the service account deployer"):
        change_as(editor, change, team.agent.user, "editor")


def test_leaving_revoked_needs_use(written):
    change_as(written.agent, AUTHORING["revoke"], written.agent.user)
    with refused(POLICY, "may not use"):
        editor_without_use(written).patch("Intent", "web", OTHER["pause"])


@each(AUTHORING)
def test_authoring_adds_the_caller(written, change):
    both = (written.agent.user, "author")
    assert authors(change_as(written.author, change, *both)) == both


@each(OTHER)
def test_other_writes_need_no_use_and_add_no_author(written, change):
    editor = editor_without_use(written)
    assert authors(editor.patch("Intent", "web", change)) == (written.agent.user,)


def test_an_intent_can_be_deleted_in_the_foreground_without_use(written):
    editor_without_use(written).delete("Intent", "web", propagationPolicy="Foreground")
    eventually(lambda: not written.admin.find("Intent", "web"))


def test_a_revision_after_success_starts_the_authors_afresh(written):
    report(written)
    assert authors(change_as(written.author, EDIT, "author")) == ("author",)


class TestWithoutMutatingPolicies:
    @pytest.fixture
    def team(self, old_api):
        team = Team(old_api)
        team.agent.create(authored(web(), team.agent.user))
        return team

    @pytest.mark.parametrize("name", ["developer", 'cn=a,o="100%"'])
    def test_the_refusal_gives_the_line_to_add(self, team, name):
        who, body = team.admin.as_user(name, ["system:masters"]), web()
        body["metadata"]["name"] = "other"
        with refused(POLICY) as refusal:
            who.create(body)
        line = refusal.value.message.partition("under metadata.annotations: ")[2]
        body["metadata"]["annotations"] = yaml.safe_load(line)
        assert authors(who.create(body)) == (name,)

    def test_no_author_can_be_left_out_or_invented(self, team):
        agent = team.agent.user
        wrong = [agent], ["author"], [agent, "author", "on-call"], []
        for change, named in product(AUTHORING.values(), wrong):
            with refused(POLICY, f'{AUTHORS}: "{agent},author"'):
                change_as(team.author, change, *named)

    def test_other_writes_cannot_touch_the_authors(self, team):
        wrong = ["author"], [team.agent.user, "author"], []
        for change, named in product(OTHER.values(), wrong):
            with refused(POLICY, "leave the authors as they are"):
                change_as(team.author, change, *named)

    @pytest.mark.parametrize(
        ("change", "phase", "generation"),
        [
            (EDIT, "Failed", 1),
            (EDIT, "Succeeded", 0),
            (AUTHORING["retry"], "Succeeded", 1),
            (AUTHORING["revoke"], "Succeeded", 1),
        ],
        ids=["failed", "stale-success", "retry", "revoke"],
    )
    def test_nothing_else_drops_earlier_authors(self, team, change, phase, generation):
        report(team, phase, generation)
        with refused(POLICY):
            change_as(team.author, change, "author")

    def test_earlier_authors_may_stay_after_success_but_none_may_be_invented(self, team):
        report(team)
        with refused(POLICY):
            change_as(team.author, EDIT, "author", "on-call")
        both = (team.agent.user, "author")
        with refused(POLICY):  # which would pass the edit off as the agent's
            change_as(team.author, EDIT, *reversed(both))
        assert authors(change_as(team.author, EDIT, *both)) == both


@pytest.mark.parametrize("verb", ["apply", "server-side", "replace"])
class TestWithMutatingPolicies:
    @staticmethod
    def write(who, verb, body):
        """Only a client-side apply is more than one plain request."""
        if verb == "apply":
            who.kubectl("apply", "-f", "-", stdin=body)
            return who.get("Intent", "web")
        if verb == "server-side":
            return who.apply(body)
        if not (stored := who.find("Intent", "web")):
            return who.create(body)
        return who.replace(meta(body, resourceVersion=stored["metadata"]["resourceVersion"]))

    def test_authors_accumulate_until_success(self, bare_team, verb):
        agent, author = bare_team.agent, bare_team.author
        assert authors(self.write(agent, verb, web("1"))) == (agent.user,)
        assert authors(self.write(author, verb, web("2"))) == (agent.user, "author")
        report(bare_team, generation=2)
        assert authors(self.write(author, verb, web("3"))) == ("author",)

    def test_false_authors_are_corrected(self, bare_team, verb):
        stored = self.write(bare_team.agent, verb, authored(web(), "on-call"))
        assert stored["metadata"]["annotations"][AUTHORS] == join_authors((bare_team.agent.user,))
        stored = self.write(bare_team.author, verb, authored(web(), "author"))
        assert authors(stored) == (bare_team.agent.user,)

    def test_an_unchanged_manifest_causes_no_write(self, bare_team, verb):
        decision = {"id": "go", "question": "Go?", "owners": {"users": ["a"]}, "goals": ["g"]}
        body = web(reservedDecisions=[decision])
        self.write(bare_team.agent, verb, body)
        report(bare_team)
        before = bare_team.admin.get("Intent", "web")
        assert self.write(editor_without_use(bare_team), verb, body) == before
