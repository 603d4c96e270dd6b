"""Models of text, lookups, bins and hashes, with what each layer was adapted to."""

from common import *

TEXTS = ["The film was GOOD!", "good,  good\tand_so-so", "Ünï ÉCOLE école 日本 語", "", "a b a b c [UNK] the", "snake_case camelCase"]
UNSEEN = ["the GOOD école of nowhere", "a b c", "", "Ünï snake_case 語"]
WORDS = np.array([["dog", "Big_cat"], ["dog", ""], ["émeu", "camelCase"], ["dog", "émeu"]])
OTHER_WORDS = np.array([["dog", "fox"], ["", "Big_cat"], ["hen", "camelCase"], ["an unknown word of some length", "émeu"]])
NUMBERS = np.array([[5, 7], [7, -3], [0, 100], [7, 5]])
OTHER_NUMBERS = np.array([[5, 8], [-3, -4], [0, 100], [-1, 7]])
REALS = normal(40, 2)
MODES = ["int", "one_hot", "multi_hot", "count"]
CASES = []


def add(kind, data, given, **options):
    CASES.append((kind, options, data, np.array(given)))


for options in [
    {}, {"output_sequence_length": 4}, {"max_tokens": 6}, {"standardize": None}, {"standardize": "lower"}, {"standardize": "strip_punctuation"},
    {"split": "character"}, {"split": None}, {"ngrams": 2}, {"ngrams": (2, 3), "output_mode": "count"}, {"output_mode": "multi_hot"},
    {"output_mode": "tf_idf"}, {"output_mode": "tf_idf", "max_tokens": 5}, {"output_mode": "tf_idf", "max_tokens": 30, "pad_to_max_tokens": True},
]:
    add("TextVectorization", np.array(TEXTS), [[text] for text in UNSEEN], **options)
add("TextVectorization", np.array(TEXTS), UNSEEN, output_sequence_length=7)
add("TextVectorization", np.array(["a\nb", "b c"]), [["b\na c"]], split="character", standardize=None)
add("TextVectorization", None, UNSEEN, vocabulary=["good", "a", "snakecase"], output_mode="tf_idf", idf_weights=[0.5, 2.0, 3.0])
for mode in MODES + ["tf_idf"]:
    for width in (1, 2):
        add("StringLookup", WORDS, OTHER_WORDS[:, :width], output_mode=mode)
        add("IntegerLookup", NUMBERS, OTHER_NUMBERS[:, :width], output_mode=mode, mask_token=0)
for mode in MODES:
    for width in (1, 2):
        add("Discretization", None, REALS[:6, :width].round(), bin_boundaries=[-1.0, 0.0, 0.3], output_mode=mode)
        add("Hashing", None, OTHER_WORDS[:, :width], num_bins=5, output_mode=mode)
for options in [{"mask_token": ""}, {"num_oov_indices": 3}, {"num_oov_indices": 3, "salt": 5}, {"max_tokens": 3}, {"oov_token": "no_such"}, {"mask_token": "", "output_mode": "count"}]:
    add("StringLookup", WORDS, OTHER_WORDS, **options)
for options in [{"num_oov_indices": 3}, {"num_oov_indices": 3, "oov_method": "farmhash"}, {"max_tokens": 9, "pad_to_max_tokens": True, "output_mode": "multi_hot"}]:
    add("IntegerLookup", NUMBERS, OTHER_NUMBERS, **options)
add("StringLookup", None, OTHER_WORDS[:, 0], vocabulary=["Big_cat", "dog", "camelCase"], output_mode="one_hot")
add("StringLookup", None, [[0, 1], [2, 9]], vocabulary=["Big_cat", "dog"], invert=True)
add("StringLookup", None, WORDS[:1], vocabulary=["Big_cat", "dog"], num_oov_indices=0)
add("IntegerLookup", None, [[0, 1], [3, 9]], vocabulary=[12, 36], mask_token=0, invert=True)
add("Discretization", REALS, REALS[:9] + 0.0004, num_bins=4)
for options in [{"salt": 133}, {"salt": [133, 137]}, {"mask_value": ""}]:
    add("Hashing", None, OTHER_WORDS, num_bins=1000, **options)
for options in [{}, {"salt": 1}, {"mask_value": 0}]:
    add("Hashing", None, OTHER_NUMBERS, num_bins=1000, **options)
add("Normalization", REALS, REALS[:3])
add("Normalization", REALS, REALS[:3], axis=None)


def port(values):
    return keras.Input(values.shape[1:], dtype={"U": "string", "i": "int64", "f": "float32"}[values.dtype.kind])


def case(name, kind, options, data, given):
    layer = getattr(layers, kind)(**options)
    if data is not None:
        layer.adapt(data)
    x = port(given)
    result = np.asarray(layer(given))
    # Faults of some versions: an empty text gets the least integer, and one value gets an axis too many.
    assert result.dtype.kind != "i" or result.min() >= -1, "an index is negative"
    assert result.ndim < 3 or given.shape[-1] > 1, "the shape is not that of other versions"
    adapted = None if data is None else describe(data)
    write(name, keras.Model(x, layer(x)), [given], title=f"{kind} {options} {given.shape}", kind=kind, options=options, adapted=adapted)


def crossing(mode):
    inputs = [OTHER_WORDS[:, :1], np.abs(OTHER_NUMBERS[:, :1])]
    ports = [port(x) for x in inputs]
    write(f"crossing_{mode}", keras.Model(ports, layers.HashedCrossing(50, mode)(tuple(ports))), inputs)


for number, (kind, options, data, given) in enumerate(CASES):
    attempt(f"{kind} {options}", lambda: case(f"category{number}", kind, options, data, given))
for mode in MODES[:2]:
    attempt("crossing", lambda: crossing(mode))
