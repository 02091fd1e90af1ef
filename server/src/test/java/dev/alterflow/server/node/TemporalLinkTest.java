package dev.alterflow.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.uber.m3.tally.NoopScope;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WaitingFor;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.DescribeNamespaceResponse;
import io.temporal.api.workflowservice.v1.GetSystemInfoRequest;
import io.temporal.api.workflowservice.v1.GetSystemInfoResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The probe, against a gRPC service that routes calls by their header, as Temporal Cloud does. */
@Tag("unit")
class TemporalLinkTest {
  private static final Metadata.Key<String> NAMESPACE =
      Metadata.Key.of("temporal-namespace", Metadata.ASCII_STRING_MARSHALLER);

  private Server frontend;
  private String address;

  @BeforeEach
  void start() throws IOException {
    frontend =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(new Namespaces())
            .intercept(new Router())
            .build()
            .start();
    address = "127.0.0.1:" + frontend.getPort();
  }

  @AfterEach
  void stop() throws InterruptedException {
    frontend.shutdownNow().awaitTermination();
  }

  @Test
  void sendsTheNamespaceHeader() {
    try (TemporalLink link = link("ddl")) {
      assertThat(link.probe()).isTrue();
      assertThat(link.outage()).isEmpty();
    }
  }

  @Test
  void namesAnOutageInPlainWords() throws InterruptedException {
    assertOutage("other", "has no namespace 'other'. Create it");
    stop();
    assertOutage("ddl", "cannot be reached. Jobs go on when it is back");
  }

  private void assertOutage(String namespace, String words) {
    try (TemporalLink link = link(namespace)) {
      assertThat(link.probe()).isFalse();
      WaitingFor outage = link.outage().orElseThrow();
      assertThat(outage.code()).isEqualTo(WaitCode.TEMPORAL_UNAVAILABLE.name());
      assertThat(outage.message()).startsWith("Temporal at " + address + " " + words);
    }
  }

  private TemporalLink link(String namespace) {
    return new TemporalLink(
        new NodeSettings.Temporal(address, namespace, null, null, null, null), new NoopScope());
  }

  private static final class Namespaces extends WorkflowServiceGrpc.WorkflowServiceImplBase {
    @Override
    public void getSystemInfo(
        GetSystemInfoRequest request, StreamObserver<GetSystemInfoResponse> reply) {
      reply.onNext(GetSystemInfoResponse.getDefaultInstance());
      reply.onCompleted();
    }

    @Override
    public void describeNamespace(
        DescribeNamespaceRequest request, StreamObserver<DescribeNamespaceResponse> reply) {
      if (request.getNamespace().equals("ddl")) {
        reply.onNext(DescribeNamespaceResponse.getDefaultInstance());
        reply.onCompleted();
      } else {
        reply.onError(Status.NOT_FOUND.asException());
      }
    }
  }

  private static final class Router implements ServerInterceptor {
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
      if (call.getMethodDescriptor().getFullMethodName().endsWith("/DescribeNamespace")
          && !headers.containsKey(NAMESPACE)) {
        call.close(Status.PERMISSION_DENIED, new Metadata());
        return new ServerCall.Listener<>() {};
      }
      return next.startCall(call, headers);
    }
  }
}
