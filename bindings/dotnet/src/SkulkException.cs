namespace Skulk;

/// <summary>A call that Skulk has refused, with Skulk's own message. The call has changed nothing.</summary>
/// <param name="status">The kind of failure.</param>
/// <param name="message">Where, what was found, and what would be right.</param>
/// <param name="cause">What the game's own reader of files, or source of pieces, has thrown.</param>
public sealed class SkulkException(Status status, string message, Exception? cause = null)
    : Exception(message, cause) {
    /// <summary>The kind of failure.</summary>
    public Status Status { get; } = status;
}
