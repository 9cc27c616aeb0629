using System;
using System.Linq;
using static Castline.Predicting.Numbers;

namespace Castline.Predicting
{
    /// <summary>An expression of the game file: a number, the name of a value, or an operator with its operands.</summary>
    internal sealed class Tree
    {
        private readonly double _number;
        private readonly string? _name;
        private readonly string? _operator;
        private readonly Tree[] _operands;

        public Tree(Data tree)
        {
            (_number, _name, _operator) = (tree.Number, tree.Text, tree[0].Text);
            _operands = tree.Items.Skip(1).Select(operand => new Tree(operand)).ToArray();
        }

        public static Tree? OrNull(Data tree) => tree.IsNull ? null : new Tree(tree);

        public bool Holds(Actor actor) => Of(actor) != 0;

        public double Of(Actor actor, in Locals locals = default)
        {
            if (_operator is null) return _name is null ? _number : actor.Read(_name, locals);
            if (_operator == "has") return actor.Stacks(_operands[0]._name ?? "");
            var first = _operands[0].Of(actor, locals);
            switch (_operator)
            {
                case "abs":
                    return Math.Abs(first);
                case "floor":
                    return Math.Floor(Tidy(first));
                case "not":
                    return first == 0 ? 1 : 0;
                case "if":
                    return _operands[first != 0 ? 1 : 2].Of(actor, locals);
                case "table":
                    return _operands[(int)Clamp(Math.Floor(Tidy(first)), 1, _operands.Length - 1)].Of(actor, locals);
            }
            for (var i = 1; i < _operands.Length; i++) first = Combine(first, _operands[i].Of(actor, locals));
            return first;
        }

        private double Combine(double left, double right) => _operator switch
        {
            "+" => Add(left, right),
            "-" => Add(left, -right),
            "*" => left * right,
            "/" => right != 0 ? left / right : 0,
            "min" => Math.Min(left, right),
            "max" => Math.Max(left, right),
            _ => Compare(left, right) ? 1 : 0,
        };

        private bool Compare(double left, double right) => _operator switch
        {
            "and" => left != 0 && right != 0,
            "or" => left != 0 || right != 0,
            "<" => IsBelow(left, right),
            "<=" => left < right || IsNear(left, right),
            ">" => left > right && !IsNear(left, right),
            ">=" => left > right || IsNear(left, right),
            "==" => IsNear(left, right),
            _ => !IsNear(left, right),
        };
    }

    /// <summary>The values that only an effect has: <c>self.held</c>, <c>self.stacks</c> and <c>self.strength</c>.</summary>
    internal struct Locals
    {
        public double Held;
        public double Stacks;
        public double Strength;
    }
}
