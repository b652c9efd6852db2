# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The policy network of `expert`: sparse features of a move, one hidden ReLU layer, and the move's logit.

policy.pxd gives the C types. The layer's 16 units are written as a literal, so that C unrolls their loops.
"""

from array import array

from arena.games import bits, maths
from arena.games.rng import Rng
from arena.games.skopa.ai import move_features
from arena.games.skopa.ai.move_features import MoveFeatures
from arena.games.skopa.rules.kernel import Deal

MAX_MOVES = 64
"""Only a contrived table offers more moves, and the rest are then ignored."""
NEGLIGIBLE_PROBABILITY = 0.002


def weight_count(for_family: bool) -> int:
    """Return the size of a policy, which has a row of weights for each feature. The Scopa family adds features."""
    return 16 * (move_features.FAMILY_COUNT if for_family else move_features.USUAL_COUNT)


class Policy:
    """A small neural network that rates moves, of the kind that `expert` uses.

    `weights` is an `array("d")` of numbers such as those in `expert`'s `weights-2.json`. A wrong length raises
    `ValueError`.
    """

    def __init__(self, weights: "array[float]") -> None:
        if len(weights) not in (weight_count(False), weight_count(True)):
            raise ValueError(f"a policy has {weight_count(False)} or {weight_count(True)} weights, not {len(weights)}")
        self.weights = weights
        self.size = len(weights)
        self.output_row = 16 * move_features.OUTPUT_ROW
        self.features = MoveFeatures(self.size == weight_count(True))
        if not bits.COMPILED:
            self.moves = [0] * 64
            self.logits = [0.0] * 64
            self.shared_sums = [0.0] * 16
            """The position's part of the hidden layer's pre-activations, which all its moves share."""
            self.sums = [0.0] * 16

    def look(self, deal: Deal) -> None:
        """Prepare to rate the moves of the seat to move in this position."""
        self.features.describe_position(deal)
        for unit in range(16):
            self.sums[unit] = 0
        self._add_features_from(0)
        for unit in range(16):
            self.shared_sums[unit] = self.sums[unit]

    def rate(self, deal: Deal, move: int) -> float:
        """Return a move's rating, as a logit: higher is better. Call `look` on the same position first."""
        self.features.describe_move(deal, move)
        for unit in range(16):
            self.sums[unit] = self.shared_sums[unit]
        self._add_features_from(self.features.shared_count)
        logit = 0.0
        for unit in range(16):
            logit += max(self.sums[unit], 0.0) * self.weights[self.output_row + unit]
        return logit

    def _add_features_from(self, first: int) -> None:
        # The C compiler can keep these local sums in registers.
        sums = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
        for index in range(first, self.features.count):
            row = self.features.indices[index] * 16
            value = self.features.values[index]
            for unit in range(16):
                sums[unit] += value * self.weights[row + unit]
        for unit in range(16):
            self.sums[unit] += sums[unit]

    def rate_moves(self, deal: Deal) -> int:
        """Fill `moves` and `logits`, and return their number. A forced move is not rated."""
        count = deal.list_moves(self.moves, MAX_MOVES)
        self.logits[0] = 0
        if count > 1:
            self.look(deal)
            for index in range(count):
                self.logits[index] = self.rate(deal, self.moves[index])
        return count

    def best_move(self, deal: Deal) -> int:
        best = 0
        for index in range(1, self.rate_moves(deal)):
            if self.logits[index] > self.logits[best]:
                best = index
        return self.moves[best]

    def best_logit_of(self, deal: Deal, card: int) -> float:
        """Return the highest logit among the moves of one card. Call `look` first."""
        best = -1e9
        move = deal.first_move_of(card)
        for _ in range(MAX_MOVES):
            best = max(best, self.rate(deal, move))
            move = deal.next_move_of_card(move)
            if move < 0:
                break
        return best

    def explore(self, deal: Deal, rng: Rng, gradients: "array[float]", sides: int, entropy_weight: float) -> None:
        """Play the deal out for training, sampling each move from the softmax of the logits.

        `gradients` has a part as long as the weights for each side, which accumulates the gradient of the
        log-probability of its moves, and one more for that of the entropy bonus. This is REINFORCE: Williams, "Simple
        Statistical Gradient-Following Algorithms for Connectionist Reinforcement Learning" (1992).
        """
        probs = [0.0] * 64
        while deal.moves_left:
            count = self.rate_moves(deal)
            top = -1e9
            for index in range(count):
                top = max(top, self.logits[index])
            total = 0.0
            for index in range(count):
                probs[index] = maths.exp(self.logits[index] - top)
                total += probs[index]
            mean_logit = 0.0
            chosen = count - 1
            uniform = rng.fraction()
            for index in range(count):
                probs[index] /= total
                mean_logit += probs[index] * self.logits[index]
                if 0 <= uniform < probs[index]:
                    chosen = index
                uniform -= probs[index]
            for index in range(count if count > 1 else 0):
                if index == chosen or probs[index] > NEGLIGIBLE_PROBABILITY:
                    logit = self.rate(deal, self.moves[index])  # This also sets the activations for the gradient.
                    self._add_gradient(gradients, deal.turn % sides * self.size, (index == chosen) - probs[index])
                    self._add_gradient(
                        gradients, sides * self.size, entropy_weight * probs[index] * (mean_logit - logit)
                    )
            deal.play(self.moves[chosen])

    def _add_gradient(self, gradients: "array[float]", start: int, scale: float) -> None:
        """Add `scale` times the gradient of the last logit to `gradients`, from index `start` on."""
        features = self.features
        for unit in range(16):
            if self.sums[unit] > 0:
                gradients[start + self.output_row + unit] += scale * self.sums[unit]
                upstream = scale * self.weights[self.output_row + unit]
                for index in range(features.count):
                    gradients[start + features.indices[index] * 16 + unit] += upstream * features.values[index]
