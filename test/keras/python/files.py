"""The other forms in which Keras stores a model or its weights, and the layers of `keras.applications`."""

from common import *


def chain(**options):
    return keras.Sequential([
        keras.Input((3,), dtype="int32"), layers.Embedding(9, 8, **options), layers.Dense(30, activation="tanh", **options),
        layers.EinsumDense("abc,cde->abde", (None, 2, 3), bias_axes="de", **options),
    ])


TOKENS = [rng.integers(0, 9, (2, 3)).astype("int32")]
plain = randomize(chain())
plain.save(FOLDER / "start.keras")
write("weights", randomize(plain), TOKENS)
plain.save_weights(FOLDER / "whole.weights.h5")
plain.save_weights(FOLDER / "sharded.weights.json", max_shard_size=1e-6)
plain.save(FOLDER / "unzipped", zipped=False)
write("bfloat16", randomize(chain(dtype="bfloat16")), TOKENS)

x = keras.Input((3,), dtype="int32")
embedded = layers.Embedding(9, 8)(x)
quantized = randomize(keras.Model(x, [chain()(x), layers.MultiHeadAttention(2, 3)(embedded, embedded)]))
quantized.quantize("int8")
write("int8", quantized, TOKENS)
coarse = chain()
coarse.quantize("int4")
coarse.save(FOLDER / "int4.keras")


def shout(text):
    return tf.strings.upper(text)


vectorize = layers.TextVectorization(standardize=shout, output_mode="count")
vectorize.adapt(["a b", "B c"])
text = keras.Input((), dtype="string")
scaled = layers.Lambda(lambda v, scale_by: v * scale_by, arguments={"scale_by": 3}, name="scaled")(vectorize(text))
code = keras.Model(text, layers.Dense(2)(scaled))
write("code", code, [np.array(["b A b", "d"])])
code.save(FOLDER / "code_folder", zipped=False)

from keras.src.applications import convnext, inception_resnet_v2

image = keras.Input((4, 4, 3))
branch = convnext.StochasticDepth(0.5)(convnext.LayerScale(1e-6, 3)(layers.RandomCrop(4, 4)(image)))
write("applications", randomize(keras.Model(image, inception_resnet_v2.CustomScaleLayer(0.2)([image, branch]))), [normal(2, 4, 4, 3)])

# With a range of one value only signs are left to chance, so some draws give every result.
PICTURE = rng.uniform(0, 255, (1, 5, 7, 3)).astype("float32")
for number, layer in enumerate([
    layers.RandomFlip("horizontal"), layers.RandomFlip("vertical"), layers.RandomRotation((0.1, 0.1)), layers.RandomRotation((0.3, 0.3), "constant", fill_value=9.0),
    layers.RandomZoom((0.3, 0.3)), layers.RandomZoom((-0.3, -0.3), (0.2, 0.2), "wrap"), layers.RandomTranslation((0.3, 0.3), (-0.1, -0.1)),
    layers.RandomShear((0.3, 0.3)), layers.RandomShear((0.1, 0.1), (0.2, 0.2)), layers.RandomCrop(4, 6), layers.RandomBrightness((0.2, 0.2)),
    layers.RandomContrast((0.0, 0.0), (50, 200)), layers.RandomSaturation((0.3, 0.3)), layers.RandomHue((0.3, 0.3)), layers.RandomSharpness((0.8, 0.8)),
    layers.RandomColorDegeneration((0.4, 0.4)), layers.RandomGrayscale(), layers.RandomInvert((0.5, 0.5)),
    layers.RandomColorJitter(brightness_factor=(0.1, 0.1), saturation_factor=(0.3, 0.3), hue_factor=(0.2, 0.2)),
    layers.RandomFlip("horizontal", data_format="channels_first"),
]):
    draws = np.unique([np.asarray(layer(PICTURE, training=True)) for _ in range(60)], axis=0)
    model = keras.Sequential([keras.Input(PICTURE.shape[1:]), layer])
    write(f"random{number}", model, [PICTURE], title=f"{type(layer).__name__} {number}", draws=[describe(draw) for draw in draws])
