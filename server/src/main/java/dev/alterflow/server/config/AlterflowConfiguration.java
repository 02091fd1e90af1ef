package dev.alterflow.server.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.server.access.Caller;
import dev.alterflow.server.access.Tokens;
import dev.alterflow.server.gateway.GatewaySettings;
import dev.alterflow.server.node.NodeSettings;
import io.dropwizard.core.Configuration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A node's configuration file. Dropwizard's own keys come from the superclass. */
public final class AlterflowConfiguration extends Configuration {
  private static final int MAX_WORKERS = 1000;

  /**
   * How many steps this node runs at once. Zero leaves that pool to other nodes.
   *
   * @param general the steps that read no rows
   * @param reorg copies and index builds
   */
  record Workers(@Nullable Integer general, @Nullable Integer reorg) {}

  @JsonProperty private @Nullable TemporalConfiguration temporal;
  @JsonProperty private @Nullable MetadataConfiguration metadata;
  @JsonProperty private @Nullable Map<String, TargetConfiguration> targets;
  @JsonProperty private @Nullable Workers workers;
  @JsonProperty private @Nullable List<TokenConfiguration> tokens;
  @JsonProperty private @Nullable List<WebhookConfiguration> webhooks;

  /** Returns the settings with their defaults filled in, or refuses one by name. */
  public NodeSettings nodeSettings() {
    Key metadataKey = new Key("metadata");
    Workers pools = requireNonNullElse(workers, new Workers(null, null));
    return new NodeSettings(
        requireNonNullElse(temporal, TemporalConfiguration.DEFAULT).settings(new Key("temporal")),
        metadataKey.required(metadata).login(metadataKey),
        targetSettings(),
        new Key("workers.general").within(pools.general(), 16, 0, MAX_WORKERS),
        new Key("workers.reorg").within(pools.reorg(), 4, 0, MAX_WORKERS),
        WebhookConfiguration.settings(
            new Key("webhooks"), requireNonNullElse(webhooks, List.of())));
  }

  public Tokens accessTokens() {
    Set<String> configured = new TreeSet<>();
    targetSettings().forEach(target -> configured.add(target.name()));
    // Two tokens may share a name: that is how one is replaced without a gap.
    Map<String, Caller> holders = new LinkedHashMap<>();
    for (int index = 0; tokens != null && index < tokens.size(); index++) {
      Key key = new Key("tokens").item(index);
      TokenConfiguration token = key.required(tokens.get(index));
      if (holders.put(token.secret(key), token.holder(key, configured)) != null) {
        throw key.child("token").refusal("is the same as an earlier token");
      }
    }
    return new Tokens(holders, configured);
  }

  /** Returns the gateway of each target that has one. */
  public List<GatewaySettings> gateways() {
    List<GatewaySettings> gateways = new ArrayList<>();
    for (TargetSettings target : targetSettings()) {
      Key key = new Key("targets").child(target.name()).child("gateway");
      GatewayConfiguration gateway =
          requireNonNull(requireNonNull(targets).get(target.name())).gateway();
      if (gateway != null) {
        gateways.add(gateway.settings(key, target));
      }
    }
    return gateways;
  }

  public Listeners listeners() {
    return Listeners.of(getServerFactory());
  }

  /** Refuses what a node could not start with, without connecting to anything. */
  void verify() {
    nodeSettings();
    gateways();
    if (accessTokens().isEmpty()) {
      listeners().requireLoopback();
    }
  }

  private List<TargetSettings> targetSettings() {
    Key key = new Key("targets");
    if (targets == null || targets.isEmpty()) {
      throw key.refusal("must name at least one MySQL server");
    }
    List<TargetSettings> settings = new ArrayList<>();
    targets.forEach(
        (name, target) ->
            settings.add(key.child(name).required(target).settings(key.child(name), name)));
    return List.copyOf(settings);
  }
}
