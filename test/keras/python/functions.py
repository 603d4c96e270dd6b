"""A model for each call of a function: of keras.ops in Keras 3, and of TensorFlow in Keras 2."""

from common import *

# x and y are [batch, 3, 4], p is positive, i holds integers from 0 to 2, m is [batch, 4, 4, 12], and c is a picture.
INPUTS = {
    "x": normal(2, 3, 4),
    "y": normal(2, 3, 4),
    "p": rng.uniform(0.1, 0.9, (2, 3, 4)).astype("float32"),
    "i": rng.integers(0, 3, (2, 3, 4)).astype("int32"),
    "m": normal(2, 4, 4, 12),
    "c": rng.uniform(0, 1, (2, 5, 6, 3)).astype("float32"),
    "free": normal(2, 4, 6, 2),
}
CONSTANTS = {"K": normal(2, 2, 3, 2), "D": normal(1, 1, 6, 2), "V": normal(4), "W": normal(4, 5)}

KERAS_3 = """
abs absolute arctan arcsinh cbrt ceil celu copy cos cosh deg2rad elu erf erfc exp exp2 expm1 fabs fliplr flipud floor gelu glu
hard_shrink hard_sigmoid hard_silu hard_tanh isfinite isinf isnan isneginf isposinf leaky_relu log_sigmoid log_softmax logical_not
nan_to_num negative ones_like rad2deg ravel reciprocal relu relu6 round selu sigmoid sign signbit silu sin sinc sinh soft_shrink
softmax softplus softsign sparse_plus sparse_sigmoid square squareplus stop_gradient tan tanh tanh_shrink trunc zeros_like
all any amax amin argmax argmin argsort average count_nonzero cumprod cumsum diff flip logsumexp max mean median min normalize prod
ptp sort std sum transpose tril triu var layer_normalization rms_normalization
""".split()
KERAS_3 = [f"{name}(x)" for name in KERAS_3]
KERAS_3 += [f"{name}(p)" for name in "arccos arcsin arctanh erfinv log log10 log1p log2 rsqrt sqrt".split()]
KERAS_3 += [f"{name}(x, y)" for name in """
add append arctan2 divide divide_no_nan equal floor_divide fmax fmin fmod greater greater_equal heaviside hypot inner isclose less
less_equal logaddexp logaddexp2 logical_and logical_or logical_xor maximum minimum mod multiply not_equal outer subtract true_divide vdot
""".split()]
KERAS_3 += [f"{name}(x, axis=1, keepdims=True)" for name in "argmax argmin logsumexp max mean median min prod ptp std sum var norm".split()]
KERAS_3 += [f"{name}(i, axis=-1)" for name in "all any argmax count_nonzero cumprod cumsum max mean sort sum var".split()]
KERAS_3 += [f"{name}(i, 2)" for name in "add bitwise_and bitwise_or bitwise_xor divide floor_divide mod multiply power".split()]
KERAS_3 += """
arccosh(p + 1)|bitwise_not(i)|ldexp(x, i)|power(p, x)|2 - x|x ** 2|-x // 0.3|i * 0.5|(x > 0) & (y < 0)|sum(x > 0, axis=1)
x[:, 0]|x[..., ::-1]|x[:, None, 1:, -2]|x[1]|tile(x, [2, 1, 1, 2])|tile(x, 2)|tile(x, [2, 1])|repeat(x, 2, 1)|repeat(x, [1, 0, 2], 1)|repeat(x, 2)
pad(x, [[0, 0], [1, 2], [0, 1]])|pad(x, [[0, 0], [1, 2], [2, 1]], mode="reflect")|pad(x, [[0, 0], [1, 2], [2, 1]], mode="symmetric")
pad(x, [[0, 0], [1, 0], [0, 1]], constant_values=3.0)|reshape(x, (-1, 12))|reshape(reshape(x, (-1, 4)), (-1, 3, 2, 2))|expand_dims(x, -1)
expand_dims(x, (3, 1))|squeeze(x[:, :1], 1)|moveaxis(x, 1, -1)|moveaxis(m, (1, 2), (3, 1))|swapaxes(x, 1, 2)|transpose(x, (0, 2, 1))
concatenate([x, y], 1)|stack([x, y], -1)|hstack([x, y])|vstack([x, y])|dstack([x, y])|split(x, 2, -1)|split(x, [1, 3], 2)|unstack(x, axis=1)
array_split(x, 3, 2)|hsplit(x, 3)|dsplit(x, [1])|roll(x, 1, 1)|roll(x, (1, -1), (1, 2))|roll(x, 5)|rot90(x, 1, (1, 2))|rot90(x, 3, (1, 2))
take(x, [2, 0, -1], axis=1)|take(x, i)|take(V, i)|take_along_axis(x, i, 1)|take_along_axis(x, i[:, :1], -1)|top_k(x, 2)|argsort(x, 1)|sort(x, 1)
one_hot(i, 3)|one_hot(i, 4, axis=1)|multi_hot(i[:, 0], 4)|where(x > 0, x, y)|where(x > 0, 1.0, y)|select([x > 1, x > 0], [x, y], 3.0)|clip(x, -0.5, 0.25)
cast(x * 3, "int32")|cast(x, "bool")|round(x, 1)|full_like(x, 2.5)|broadcast_to(x[0], (2, 3, 4))|softmax(where(x > -1, x, -np.inf))|matmul(x, W)|matmul(x, transpose(y, (0, 2, 1)))|matmul(x, V)
dot(x, W)|dot(x, V)|tensordot(x, W, 1)|tensordot(x, y, [[1, 2], [1, 2]])|einsum("bij,bkj->bik", x, y)|einsum("bij,jk->bik", x, W)|cross(x[..., :3], y[..., :3])
diagonal(x, 1, 1, 2)|trace(x, -1, 1, 2)|tril(x, -1)|triu(x, 2)|diff(x, 2, 1)|average(x, -1, p)|quantile(x, 0.3, axis=-1)|quantile(x, [0.2, 0.9], axis=(1, 2))
percentile(x, 40.0, axis=1)|norm(x, 1, -1)|norm(x, axis=(1, 2))|norm(x, float("inf"), 1)|normalize(x, 1, 1)|moments(x, [1, 2])|digitize(x, np.array([-1.0, 0.0, 1.0], "float32"))
slice(x, (0, 1, 1), (2, 2, 2))|slice_update(x, (0, 1, 1), y[:, :2, :2])|meshgrid(x[0, 0], y[0, :, 0])|softmax(x, 1)|log_softmax(x, 1)|elu(x, 0.5)|celu(x, 0.5)
leaky_relu(x, 0.1)|gelu(x, False)|soft_shrink(x, 0.2)|hard_shrink(x, 1.0)|squareplus(x, 2)|threshold(x, 0.2, -1.0)|glu(m, 1)
keras.activations.relu(x, 0.1, 1.0, 0.2)|keras.activations.mish(x)|batch_normalization(x, V, V * V, -1, V, V)|layer_normalization(x, V, V, epsilon=0.1)|rms_normalization(x, V)
max_pool(c, 2)|max_pool(x, 2, 1, "same")|average_pool(c, (2, 3), (1, 2), "same")|conv(c, K)|conv(c, K, 2, "same")|conv(c, K, dilation_rate=2)|depthwise_conv(c, K)|separable_conv(c, K, D)
depth_to_space(m, 2)|space_to_depth(m, 2)|dot_product_attention(m, m, m)|dot_product_attention(m, m * 2, m + 1, scale=0.1, is_causal=True)
binary_crossentropy(p, x, from_logits=True)|binary_crossentropy(p, p)|categorical_crossentropy(p, x, from_logits=True)|sparse_categorical_crossentropy(i[..., 0], p)
image.resize(c, (7, 4))|image.resize(c, (7, 4), "nearest")|image.resize(c, (7, 4), "bicubic")|image.resize(c, (3, 4), antialias=True)|image.resize(c, (3, 9), "lanczos3")
image.resize(c, (4, 2), crop_to_aspect_ratio=True)|image.resize(m, (3, 5), data_format="channels_first")|image.resize(free, (3, 3))|image.extract_patches(c, 2)|image.extract_patches(c, (2, 3), 1, padding="same")
image.pad_images(c, 1, 2, target_height=8, target_width=9)|image.crop_images(c, 1, 0, 2, 1)|image.rgb_to_grayscale(c)|image.rgb_to_hsv(c)|image.hsv_to_rgb(c)
image.affine_transform(c[0], np.array([1, 0.2, 0, 0.1, 1, 0.5, 0, 0], "float32"))|reshape(free, (2, -1, 2))
""".replace("\n", "|").split("|")

KERAS_2 = [f"{name}(x)" for name in """
abs atan math.asinh math.ceil cos exp floor identity math.erf math.expm1 math.is_finite math.is_inf math.is_nan math.log_sigmoid math.rint negative nn.crelu nn.elu
nn.gelu nn.leaky_relu nn.log_softmax nn.relu nn.relu6 nn.selu nn.silu nn.softmax nn.softplus nn.softsign ones_like round sigmoid sign sin square
stop_gradient tanh zeros_like argmax argmin argsort sort cumsum math.cumprod math.count_nonzero reduce_logsumexp reduce_max reduce_mean reduce_min
reduce_prod reduce_sum math.reduce_std math.reduce_variance math.reduce_euclidean_norm norm math.l2_normalize linalg.normalize transpose linalg.matrix_transpose
linalg.diag linalg.diag_part linalg.trace math.reciprocal_no_nan math.top_k shape size rank
""".split()]
KERAS_2 += [f"{name}(p)" for name in "acos math.atanh math.log math.log1p math.rsqrt sqrt math.erfinv math.lgamma math.digamma".split()]
KERAS_2 += [f"{name}(x, y)" for name in """
add atan2 divide math.divide_no_nan math.floordiv math.floormod greater less_equal maximum minimum multiply math.multiply_no_nan not_equal
realdiv math.squared_difference subtract truediv
""".split()]
KERAS_2 += [f"{name}(i, axis=-1)" for name in "argmax cumsum math.count_nonzero reduce_max reduce_mean reduce_sum".split()]
KERAS_2 += """
reduce_mean(i - 2, 1)|i / 2|i // 2|i % 2|2 - x|x ** 2|pow(p, x)|(x > 0) & (y < 0)|~(x > 0)|equal(i, 1)|reduce_any(x > 1, 1)|math.logical_xor(x > 0, y > 0)|math.xlogy(x, p)
bitwise.bitwise_and(i, 1)|add_n([x, y, x])|x[:, 0]|x[..., ::-1]|x[:, tf.newaxis, 1:, -2]|cumsum(x, 1, True, True)|math.cumprod(x, -1, reverse=True)|argmax(x, -1, output_type=tf.int32)
nn.bias_add(x, V)|keras.applications.resnet50.preprocess_input(c)|keras.applications.densenet.preprocess_input(c)|keras.applications.mobilenet_v2.preprocess_input(c)
gather(x, [1, 0, 1])|gather(x, [2, 0], axis=1)|gather(x, i[:, 0], axis=1, batch_dims=1)|gather(x, i[:, 0], batch_dims=1)|gather(V.tolist(), i)|gather_nd(x, [[0, 1], [1, 2]])
pad(x, [[0, 0], [1, 2], [0, 1]], constant_values=2.0)|pad(x, [[0, 0], [1, 2], [2, 1]], "REFLECT")|pad(x, [[0, 0], [1, 2], [2, 1]], mode="SYMMETRIC")
tile(x, [1, 2, 1])|repeat(x, [1, 0, 2], 1)|repeat(x, 2)|roll(x, 1, 1)|reverse(x, [1])|slice(x, [0, 1, 1], [-1, 2, -1])|strided_slice(x, [0, 0, 3], [2, 3, 0], [1, 2, -1])
split(x, 2, -1)|split(x, [1, -1, 1], 2)|unstack(x, axis=1)|concat([x, y], 1)|stack([x, y], 1)|squeeze(x[:, :1], [1])|expand_dims(x, 1)|reshape(x, [-1, 12])|ensure_shape(x, [None, 3, 4])
one_hot(i, 3)|one_hot(i, 4, 2.0, -1.0, 1)|sequence_mask(i[:, 0, 0], 3)|where(x > 0, x, y)|where(x > 0, 1.0, y)|clip_by_value(x, -0.5, 0.25)|clip_by_value(x, -p, p)|clip_by_norm(x, 1.0, [2])|cast(x * 3, tf.int32)
matmul(x, y, transpose_b=True)|matmul(x, y, adjoint_a=True)|x @ W|linalg.matvec(x, y[:, 0])|tensordot(x, W, 1)|linalg.band_part(x, -1, 0)|linalg.cross(x[..., :3], y[..., :3])
norm(x, 1, -1)|norm(x, axis=1, keepdims=True)|math.l2_normalize(x, -1)|nn.moments(x, [1])|math.top_k(x, 2)|sort(x, 1, "DESCENDING")|argsort(x, direction="DESCENDING")|nn.gelu(x, True)|nn.softmax(x, 1)
nn.batch_normalization(x, V, V * V, V, V, 0.01)|nn.local_response_normalization(m, 2)|nn.depth_to_space(m, 2)|nn.space_to_depth(m, 2)|nn.max_pool2d(c, 2, 2, "SAME")|nn.avg_pool(c, [1, 2, 3, 1], 1, "VALID")
nn.max_pool1d(x, 2, 1, "VALID")|nn.conv2d(c, K, 2, "SAME")|nn.depthwise_conv2d(c, K, [1, 1, 1, 1], "VALID")|nn.conv2d(c, K, 1, "VALID", dilations=2)
image.resize(c, (7, 4))|image.resize(c, (7, 4), "nearest")|image.resize(c, (7, 4), "bicubic")|image.resize(c, (3, 4), "area")|image.resize(c, (3, 4), antialias=True)|image.resize(c, (3, 9), "gaussian")
compat.v1.image.resize_bilinear(c, (7, 4))|compat.v1.image.resize_nearest_neighbor(c, (7, 4), align_corners=True)|image.extract_patches(c, [1, 2, 2, 1], [1, 1, 2, 1], [1, 1, 1, 1], "SAME")
image.flip_left_right(c)|image.flip_up_down(c)|image.transpose(c)|image.rot90(c)|image.rgb_to_grayscale(c)|image.grayscale_to_rgb(c[..., :1])|image.rgb_to_hsv(c)|image.hsv_to_rgb(c)
image.per_image_standardization(c)|image.pad_to_bounding_box(c, 1, 0, 7, 8)|image.crop_to_bounding_box(c, 1, 2, 3, 3)
reshape(x, [shape(x)[0], -1])|reshape(x, stack([shape(x)[0], 4, 3]))|reshape(reshape(x, [-1, 4]) + 1, shape(y))|broadcast_to(x[:, :1], shape(y))|tile(x[:1], [shape(y)[0], 1, 1])
x + zeros([shape(x)[0], 1, 4])|x * fill([shape(x)[0], 3, 1], 2.0)|x / cast(shape(x)[-1], tf.float32)|x[:, : shape(y)[1] - 1]|x + cast(range(shape(x)[2]), tf.float32)|matmul(eye(shape(x)[1]), x)
reshape(reshape(free, [shape(free)[0], shape(free)[1] * shape(free)[2], 2]), shape(free))|image.resize(free, shape(free)[1:3] * 2)|layers.Dense(3)(reshape(free, [shape(free)[0], -1, 2]))
reshape(x, concat([shape(x)[:1], [6, 2]], 0))|keras.backend.sum(x, 1)|keras.backend.batch_dot(x[:, 0], y[:, 0], 1)
""".replace("\n", "|").split("|")


def case(name, code):
    scope = {**vars(tf if IS_KERAS_2 else keras.ops), **CONSTANTS, "tf": tf, "np": np, "keras": keras, "layers": layers}
    names = [key for key in INPUTS if key in compile(code, name, "eval").co_names]
    shapes = {key: (None, None, 2) if key == "free" else INPUTS[key].shape[1:] for key in names}
    ports = {key: keras.Input(shapes[key], dtype=INPUTS[key].dtype.name, name=key) for key in names}
    model = keras.Model(list(ports.values()), tf.nest.flatten(eval(code, {**scope, **ports})))
    write(name, model, [INPUTS[key] for key in names], title=code)


for number, code in enumerate(filter(None, KERAS_2 if IS_KERAS_2 else KERAS_3)):
    attempt(code, lambda: case(f"function{number}", code))
