package dev.alterflow.api;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * No node answered, or what answered was not a node. Unlike after a refusal, the request may have
 * taken effect. Its code is {@code UNAVAILABLE}.
 */
public final class NodeUnreachableException extends AlterflowException {
  NodeUnreachableException(URI node, String reason, @Nullable Throwable cause) {
    super(
        Problem.of(ErrorCode.UNAVAILABLE, "Cannot reach Alterflow at " + node + ": " + reason),
        cause);
  }
}
