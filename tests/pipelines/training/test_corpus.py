from smartreply_graph.seeds import seed_responses
from smartreply_pipelines.training.corpus import read_corpus


def test_the_corpus_is_distinct_and_covers_every_seeded_intent():
    training, validation = read_corpus()
    intents = {response.text: response.intent for response in seed_responses()}
    assert len({mail.body for mail in training + validation}) == len(training + validation) >= 3_000
    assert all(bool(mail.replies) != bool(mail.silence) for mail in training + validation)
    assert {intents[reply] for mail in training for reply in mail.replies} == set(intents.values())


def test_the_starter_model_serves_the_seeds(starter):
    assert list(starter.responses) == seed_responses()
    assert len(starter.responses) >= 500
