#include "methods/cdpminer/embedding.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "cases.hpp"
#include "driversweep/diffusion/runtime.hpp"
#include "numerics/multiply.hpp"
#include "numerics/principal_components.hpp"
#include "support/catch.hpp"

using namespace driversweep;
using namespace driversweep::methods::cdpminer;

namespace {

using Vector = std::vector<double>;
using DenseMatrix = std::vector<Vector>;

DenseMatrix to_dense(const numerics::SparseMatrix& matrix) {
  DenseMatrix result(matrix.row_count, Vector(matrix.column_count));
  for (const numerics::Entry& entry : matrix.entries) result[entry.row][entry.column] = entry.value;
  return result;
}

DenseMatrix to_dense(const numerics::FloatMatrix& matrix) {
  DenseMatrix result(matrix.get_row_count());
  for (std::size_t row = 0; row < matrix.get_row_count(); ++row)
    result[row].assign(matrix[row], matrix[row] + matrix.get_column_count());
  return result;
}

double compute_dot_product(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Multiplex make_test_multiplex(const Study& study) {
  const Network& network = study.networks[0].network;
  return make_multiplex(study.pathway_inputs, network,
                        select_genes_and_pathways(study.pathway_inputs, study.cohort, network));
}

/// Reference implementation of the loss in double precision, without merging equal nodes.
struct LossOracle {
  const Multiplex& multiplex;
  const TrainingSet& training_set;
  std::vector<std::vector<DenseMatrix>> parameters{};  ///< By encoder and layer.

  [[nodiscard]] DenseMatrix compute_vectors(std::size_t encoder) const {
    const DenseMatrix features = to_dense(training_set.features[encoder]);
    DenseMatrix result;
    for (const std::uint32_t row : training_set.feature_rows[encoder]) {
      Vector values = features[row];
      for (const DenseMatrix& layer : parameters[encoder]) {
        Vector sums = layer.back();
        for (std::size_t input_index = 0; input_index < values.size(); ++input_index)
          for (std::size_t output_index = 0; output_index < values.size(); ++output_index)
            sums[output_index] += values[input_index] * layer[input_index][output_index];
        for (std::size_t output_index = 0; output_index < values.size(); ++output_index)
          values[output_index] = sums[output_index] * (sums[output_index] > 0 ? 1 : 0.01);
      }
      const double length = std::sqrt(compute_dot_product(values, values));
      for (double& value : values) value /= length;
      result.push_back(values);
    }
    return result;
  }

  static double compute_mean_loss(const DenseMatrix& targets, const DenseMatrix& rows, const DenseMatrix& columns,
                                  bool is_symmetric) {
    double total = 0;
    double known_count = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < columns.size(); ++j) {
        if (std::isnan(targets[i][j]) || (is_symmetric && i == j)) continue;
        const double cosine = compute_dot_product(rows[i], columns[j]);
        const double error = targets[i][j] > 0 ? std::abs(targets[i][j] - cosine) : std::max(cosine, 0.0);
        total += error <= 0.99 ? -std::log(1 - error) : -std::log(0.01) + 100 * (error - 0.99);
        ++known_count;
      }
    }
    return total / known_count;
  }

  [[nodiscard]] Vector compute_losses() const {
    std::vector<DenseMatrix> vectors_by_encoder(parameters.size());
    for (std::size_t encoder = 0; encoder < vectors_by_encoder.size(); ++encoder)
      vectors_by_encoder[encoder] = compute_vectors(encoder);
    Vector result;
    for (const NodeRelation& relation : multiplex.relations)
      result.push_back(compute_mean_loss(to_dense(relation.matrix), vectors_by_encoder[to_index(relation.row_kind)],
                                         vectors_by_encoder[to_index(relation.column_kind)],
                                         relation.row_kind == relation.column_kind));
    std::size_t encoder = node_kind_count;
    for (const AttributeTable& table : multiplex.attributes) {
      DenseMatrix rows;
      for (const std::uint32_t node : table.nodes) rows.push_back(vectors_by_encoder[to_index(table.kind)][node]);
      result.push_back(compute_mean_loss(to_dense(table.matrix), rows, vectors_by_encoder[encoder++], false));
    }
    return result;
  }

  /// Returns the derivative along `direction` in one layer's parameters, with `weights` held constant.
  [[nodiscard]] double compute_directional_derivative(std::size_t encoder, std::size_t layer,
                                                      const DenseMatrix& direction, const Vector& weights) const {
    const auto compute_perturbed_loss = [&](double step) {
      LossOracle copy = *this;
      for (std::size_t i = 0; i < direction.size(); ++i)
        for (std::size_t j = 0; j < direction[i].size(); ++j)
          copy.parameters[encoder][layer][i][j] += step * direction[i][j];
      return compute_dot_product(copy.compute_losses(), weights);
    };
    return (compute_perturbed_loss(1e-8) - compute_perturbed_loss(-1e-8)) / 2e-8;
  }
};

/// Appends 1 / √loss, normalized to sum to 1 over [begin_index, end_index), to `weights`.
void add_weights(const Vector& losses, std::size_t begin_index, std::size_t end_index, Vector& weights) {
  double total = 0;
  for (std::size_t index = begin_index; index < end_index; ++index) total += 1 / std::sqrt(losses[index]);
  for (std::size_t index = begin_index; index < end_index; ++index)
    weights.push_back(1 / std::sqrt(losses[index]) / total);
}

numerics::FloatMatrix make_random_matrix(std::size_t row_count, std::size_t column_count, RandomStream& random) {
  numerics::FloatMatrix matrix{row_count, column_count};
  for (std::size_t row = 0; row < row_count; ++row)
    for (std::size_t column = 0; column < column_count; ++column)
      matrix[row][column] = static_cast<float>(random.draw_below(9)) - 4;
  return matrix;
}

/// Returns entry `index` of the k-th vector of an orthonormal basis; all but the 0th sum to 0.
double compute_cosine_basis(std::size_t k, std::size_t index, std::size_t size) {
  const auto n = static_cast<double>(size);
  return std::sqrt(2 / n) *
         std::cos(std::numbers::pi * static_cast<double>(k) * (static_cast<double>(index) + 0.5) / n);
}

}  // namespace

TEST_CASE("products are exact on small integers, at any shape and on every instruction set") {
  RandomStream random{1, "test"};
  for (const std::string& instruction_set : diffusion::list_instruction_sets()) {
    diffusion::cap_instruction_set(instruction_set);
    for (const std::size_t column_count : {1U, 16U, 17U, 40U, 64U, 70U, 131U}) {
      const numerics::FloatMatrix left =
          make_random_matrix(1 + random.draw_below(9), 1 + random.draw_below(14), random);
      const numerics::FloatMatrix right = make_random_matrix(left.get_row_count(), column_count, random);
      numerics::FloatMatrix result = make_random_matrix(left.get_column_count(), column_count, random);
      DenseMatrix expected = to_dense(result);
      for (std::size_t i = 0; i < left.get_column_count(); ++i)
        for (std::size_t j = 0; j < column_count; ++j)
          for (std::size_t k = 0; k < left.get_row_count(); ++k) expected[i][j] += left[k][i] * right[k][j];
      numerics::multiply_matrices(
          {numerics::view_matrix(left).to_transposed(), right[0], result[0], column_count, right.get_stride(), true});
      CAPTURE(instruction_set, column_count);
      CHECK(to_dense(result) == expected);
    }
  }
  diffusion::cap_instruction_set("");
}

TEST_CASE("principal components recover the factors of a constructed matrix") {
  const std::size_t rank = GENERATE(3U, 50U);
  constexpr std::size_t component_count = 5;
  numerics::SparseMatrix matrix{90, 60};
  const auto get_singular_value = [](std::size_t k) { return 10 / static_cast<double>(k); };
  for (std::size_t i = 0; i < matrix.row_count; ++i) {
    for (std::size_t j = 0; j < matrix.column_count; ++j) {
      double value = static_cast<double>(j % 3);
      for (std::size_t k = 1; k <= rank; ++k)
        value += get_singular_value(k) * compute_cosine_basis(k, i, matrix.row_count) *
                 compute_cosine_basis(k, j, matrix.column_count);
      matrix.add_entry(i, j, static_cast<float>(value));
    }
  }
  double sum_of_squares = 0;
  for (std::size_t k = 1; k <= std::min(rank, component_count); ++k)
    sum_of_squares += get_singular_value(k) * get_singular_value(k);
  const double scale = std::sqrt(static_cast<double>(matrix.row_count * component_count) / sum_of_squares);

  const numerics::FloatMatrix scores = numerics::compute_principal_components(matrix, component_count, {0, "test"});
  for (std::size_t k = 1; k <= component_count; ++k) {
    const double factor = k <= rank ? std::copysign(scale * get_singular_value(k), scores[0][k - 1]) : 0;
    for (std::size_t i = 0; i < matrix.row_count; ++i)
      CHECK(std::abs(scores[i][k - 1] - factor * compute_cosine_basis(k, i, matrix.row_count)) < 1e-4);
  }
}

TEST_CASE("principal components impute missing entries, and are 0 for a constant matrix") {
  const float missing_value = std::numeric_limits<float>::quiet_NaN();
  const numerics::FloatMatrix scores =
      numerics::compute_principal_components({4, 1, {{0, 0, 3}, {1, 0, missing_value}}}, 1, {0, "test"});
  const double unit = std::sqrt(4.0 / 6);
  const Vector expected{2 * unit, 0, -unit, -unit};
  for (std::size_t row = 0; row < 4; ++row) CHECK(std::abs(scores[row][0] - expected[row]) < 1e-6);
  CHECK(to_dense(numerics::compute_principal_components({3, 1, {{0, 0, 0.7F}, {1, 0, 0.7F}, {2, 0, 0.7F}}}, 2,
                                                        {0, "test"})) == DenseMatrix(3, Vector(2)));
}

TEST_CASE("RNA-pathway relations are derived, and attributes are scaled by column") {
  PathwayInputs inputs;
  inputs.mirnas = {{"a", "b"}, {{0, 0}, {0, 1}, {1, 1}, {1, 2}}, {}};
  const float missing_value = std::numeric_limits<float>::quiet_NaN();
  inputs.gene_attributes = {
      {"table", {0, 1, 2, 3}, {"x", "y"}, {2, missing_value, 4, missing_value, 100, 1, 10, missing_value}}};
  const Selection selection{
      {to_gene_id(0), to_gene_id(1), to_gene_id(3)}, {{0, {{0, 1}, {1, 0.25}}}, {1, {{1, 1}}}}, {{0, 1}}};
  const Multiplex multiplex = make_multiplex(inputs, make_network(4, {}), selection);

  CHECK(multiplex.omitted_inputs == std::vector<std::string>{"gene-gene links"});
  REQUIRE(multiplex.relations.size() == 4);
  CHECK(multiplex.relations[2].name == "miRNA-pathway");
  CHECK(to_dense(multiplex.relations[2].matrix) == DenseMatrix{{1, 0.8F}, {0.2F, 0.8F}});
  CHECK(to_dense(multiplex.relations[3].matrix) == DenseMatrix{{0, 1}, {1, 0}});
  CHECK(to_dense(multiplex.attributes.at(0).matrix) == DenseMatrix{{0}, {0.25}, {1}});
}

TEST_CASE("the loss follows the formula, and its gradient agrees with finite differences") {
  const int seed = GENERATE(0, 1);
  // The gene count exceeds the tile size, and many genes have equal relations.
  const Multiplex multiplex = make_test_multiplex(cases::make_random_study(seed, 130));
  const TrainingSet training_set = make_training_set(multiplex, seed == 0 ? 6 : 18);
  REQUIRE(training_set.features[0].get_row_count() > 80);
  REQUIRE(training_set.features[0].get_row_count() < training_set.feature_rows[0].size());

  RandomStream random{1, "test"};
  Embedding embedding{training_set, {.layer_count = 2, .lambda = 3}, random};
  for (int epoch = 0; epoch < 30 * seed; ++epoch) {
    embedding.evaluate_loss();
    embedding.update_parameters(0.01);
  }
  const Loss loss = embedding.evaluate_loss();
  LossOracle oracle{multiplex, training_set};
  for (const Encoder& encoder : embedding.get_encoders()) {
    oracle.parameters.emplace_back();
    for (const Layer& layer : encoder.get_layers()) oracle.parameters.back().push_back(to_dense(layer.parameters));
  }

  const Vector losses = oracle.compute_losses();
  Vector weights;
  add_weights(losses, 0, multiplex.relations.size() - 1, weights);
  weights.push_back(3);
  add_weights(losses, multiplex.relations.size(), losses.size(), weights);
  CHECK_THAT(loss.term_losses, Catch::Matchers::Approx(losses));
  CHECK_THAT(loss.weights, Catch::Matchers::Approx(weights));
  CHECK(std::abs(loss.total / compute_dot_product(losses, weights) - 1) < 1e-5);

  for (std::size_t encoder = 0; encoder < oracle.parameters.size(); ++encoder) {
    for (std::size_t layer = 0; layer < 2; ++layer) {
      const DenseMatrix gradient = to_dense(embedding.get_encoders()[encoder].get_layers()[layer].gradient);
      const DenseMatrix direction = to_dense(make_random_matrix(gradient.size(), gradient[0].size(), random));
      double derivative = 0;
      double sum_of_squares = 0;
      for (std::size_t row = 0; row < gradient.size(); ++row) {
        derivative += compute_dot_product(gradient[row], direction[row]);
        sum_of_squares += compute_dot_product(gradient[row], gradient[row]);
      }
      CAPTURE(seed, encoder, layer);
      CHECK(std::abs(derivative - oracle.compute_directional_derivative(encoder, layer, direction, weights)) <
            1e-3 * std::sqrt(sum_of_squares));
    }
  }
}

TEST_CASE("Adam's steps follow its formula") {
  numerics::FloatMatrix parameter{1, 1};
  numerics::FloatMatrix gradient{1, 1};
  AdamMoments moments{gradient, gradient};
  double expected = 0;
  double mean = 0;
  double mean_square = 0;
  for (const float derivative : {2.0F, -0.5F, 0.0F, 7.0F}) {
    gradient[0][0] = derivative;
    apply_adam_step(parameter, gradient, 0.1, moments);
    mean = 0.9 * mean + 0.1 * derivative;
    mean_square = 0.999 * mean_square + 0.001 * derivative * derivative;
    expected -= 0.1 * mean / (1 - std::pow(0.9, moments.step_count)) /
                std::sqrt(mean_square / (1 - std::pow(0.999, moments.step_count)));
    CHECK(std::abs(parameter[0][0] - expected) < 1e-5);
  }
}

TEST_CASE("training lowers the loss, and is bit-identical on AVX2 and AVX-512") {
  const TrainingSet training_set = make_training_set(make_test_multiplex(cases::make_random_study(1, 130)), 20);
  const TrainedStart reference_start = train_embedding(training_set, {.epoch_count = 100}, 1, 0);
  CHECK(reference_start.losses.back() < reference_start.losses.front() / 2);
  CHECK(to_dense(train_embedding(training_set, {.epoch_count = 100}, 1, 1).pathway_vectors) !=
        to_dense(reference_start.pathway_vectors));

  for (const std::string& instruction_set : diffusion::list_instruction_sets()) {
    diffusion::cap_instruction_set(instruction_set);
    const TrainedStart start = train_embedding(training_set, {.epoch_count = 100}, 1, 0);
    CAPTURE(instruction_set);
    CHECK(std::abs(start.losses.front() / reference_start.losses.front() - 1) < 1e-3);
    if (instruction_set.starts_with("avx"))
      CHECK(to_dense(start.pathway_vectors) == to_dense(reference_start.pathway_vectors));
  }
  diffusion::cap_instruction_set("");
}

TEST_CASE("a loss that is not finite is an error") {
  const TrainingSet training_set = make_training_set(make_test_multiplex(cases::make_random_study(1)), 8);
  CHECK_THROWS_WITH(train_embedding(training_set, {.learning_rate = 1e30}, 1, 0),
                    "CDPMiner's start 1 has a non-finite loss at epoch 1; try a smaller lambda or fewer layers");
}
